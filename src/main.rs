fn main() -> std::process::ExitCode {
    fieldguide::run()
}
