"""The public functions, which join the packages. `earsay` exports them."""
