#pragma once

#include "core/guest/files/path.h"

// A run's view of the file system: the user's originals, overlaid by what the run wrote.
//
//   <folder>/written/<path>   the run's own files, and the folders that lead to them
//   <folder>/marks/<path>     which originals the run removed (see marks.h)
//   <folder>/scratch/         copies in the making, and the names of sockets
//   <folder>/state            flags that all the run's processes share
namespace sleuth::files::view {

inline constexpr const char* folderVariable = "TENSORSLEUTH_FILES";
inline constexpr const char* workspaceVariable = "TENSORSLEUTH_WORKSPACE";

// Also has the kernel guard the originals and supervise this thread, unless the run has done so already.
int start(const char* folder);
int attach(const char* folder);
bool isActive();

// Call before a program is started in this process.
void admitSupervisor();
// In the supervisor: the thread that /proc/self stands for. Elsewhere 0.
void actFor(int thread);
int actingFor();

// One of hindrances.h.
void noteHindrance(const char* name);

// False until some process of the run changes something. Until then, reading needs no translation.
bool differsFromDisk();
void noteChange();

std::string_view folder();
std::string_view workspace();
std::string_view writtenRoot();

// Whether the view leaves this canonical path alone.
bool isExempt(std::string_view path);

// Turns a path that the kernel reported into the one the program knows. Returns whether they differ.
bool translateBack(Path& path);

} // namespace sleuth::files::view
