#![cfg_attr(feature = "no-console", windows_subsystem = "windows")]

/// Parsing allocates on every core at once, where the system allocators stall.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    twintrace::cli::main()
}
