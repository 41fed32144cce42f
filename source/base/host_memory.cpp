#include "base/host_memory.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <kola/base/error.hpp>
#include <optional>

namespace kola::detail {
namespace {

/// The number that follows `key` in one of Linux's tables, or without a key the number that the file starts with.
std::optional<double> read_number(const std::filesystem::path& path, const std::string& key = "") {
  std::ifstream file(path);
  file.imbue(std::locale::classic());
  for (std::string word; word != key && file >> word;) continue;
  double number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

/// A limit may be set on any group above the process's own. Cached files count against it, but give way.
double left_in_control_groups() {
  std::ifstream groups("/proc/self/cgroup");
  double left = HUGE_VAL;
  for (std::string line; std::getline(groups, line);) {
    if (line.rfind("0::/", 0) != 0) continue;
    for (std::filesystem::path group = "/sys/fs/cgroup/" + line.substr(4); group != "/sys/fs";
         group = group.parent_path())
      left = std::min(left, read_number(group / "memory.max").value_or(HUGE_VAL) -
                                read_number(group / "memory.stat", "anon").value_or(0));
  }
  return left;
}

}  // namespace

double physical_memory_left() {
  return std::min(1024 * read_number("/proc/meminfo", "MemAvailable:").value_or(HUGE_VAL), left_in_control_groups());
}

double address_space_left() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return HUGE_VAL;
  return static_cast<double>(limit.rlim_cur) - 1024 * read_number("/proc/self/status", "VmSize:").value_or(0);
}

void require_host_memory(double bytes, int sharers, double untouched) {
  const auto require = [](double needed, double left) {
    if (needed <= left) return;
    throw OutOfMemory("the direct solve needs ", std::llround(std::ceil(needed / 1e6)),
                      " MB of the host's memory, but ", std::llround(std::max(left, 0.0) / 1e6),
                      " MB are left. Give it more memory or more machines, or try an iterative method.");
  };
  require(bytes + untouched, address_space_left());
  require(bytes * sharers, physical_memory_left());
}

}  // namespace kola::detail
