//! The host-side companion to [`chainless`].
