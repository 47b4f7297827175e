#pragma once

// Brings the view to code that bypasses the hooks: Rust's rustix, Go, `syscall`, the dynamic loader, and libc's inner
// calls. A seccomp filter has the kernel hand each such file call to the run's supervisor, a process that makes the
// call in the view, or lets it pass if the view changes nothing about it. The hooks' own calls never go there.
namespace sleuth::files::supervisor {

// For this thread and all it starts. Returns the supervisor's process id, or 0 if the kernel is older than 5.19 or
// forbids it.
int start();

// Lets the supervisor read this process's arguments, where Yama would allow only an ancestor to. Forks lose it.
void admit(int supervisor);

} // namespace sleuth::files::supervisor
