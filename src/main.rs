/// It takes memory from the system in large pieces. Page by page, that is a fifth of a command's time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    fieldguide::run()
}
