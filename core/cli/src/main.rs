fn main() -> std::process::ExitCode {
    wavelens::main()
}
