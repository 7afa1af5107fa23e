//! Compiles and runs every Rust sample in the README and the docs, as doctests.

macro_rules! pages {
    ($($page:ident $path:literal)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!($path)]
        mod $page {}
    )*};
}

pages! {
    readme "../README.md"
    constraints "constraints.md"
    default_kernel "default-kernel.md"
    development "development.md"
    firmware "firmware.md"
    gradients "gradients.md"
    guide "guide.md"
    host "host.md"
    model_checks "model-checks.md"
    kernels "kernels.md"
    tempering "tempering.md"
    running "running.md"
    sinks "sinks.md"
    snapshots "snapshots.md"
    variates "variates.md"
}
