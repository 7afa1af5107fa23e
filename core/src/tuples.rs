//! Kernels and sinks both combine as tuples.

/// Calls a macro with the type names and indices of each tuple of one to eight elements.
macro_rules! for_tuples {
    ($implement:ident) => {
        $implement!(A 0);
        $implement!(A 0, B 1);
        $implement!(A 0, B 1, C 2);
        $implement!(A 0, B 1, C 2, E 3);
        $implement!(A 0, B 1, C 2, E 3, F 4);
        $implement!(A 0, B 1, C 2, E 3, F 4, G 5);
        $implement!(A 0, B 1, C 2, E 3, F 4, G 5, H 6);
        $implement!(A 0, B 1, C 2, E 3, F 4, G 5, H 6, I 7);
    };
}
