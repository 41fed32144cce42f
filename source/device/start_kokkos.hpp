#pragma once

#include <Kokkos_Core.hpp>
#include <kola/base/error.hpp>
#include <kola/device/context.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/host_threads.hpp"
#include "device/runtime.hpp"

namespace kola::detail {

/// Initialises Kokkos on that device, or on one of its own choice. The caller finalises it. @throws DeviceError
inline void start_kokkos(std::optional<int> device) {
  // A command line is what all versions take. Some warn on standard output, which is not Kola's to write on.
  std::vector<std::string> words = {"kola", "--kokkos-disable-warnings"};
  if (device) words.push_back(join("--kokkos-device-id=", *device));
  if (const std::optional<int> threads = threads_of_rank())
    words.push_back(join(KOKKOS_VERSION < 30700 ? "--kokkos-threads=" : "--kokkos-num-threads=", *threads));
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
  auto argc = static_cast<int>(words.size());
  keep_device_settings([&] {
    try {
      Kokkos::initialize(argc, argv.data());
    } catch (const std::runtime_error& error) {
      throw DeviceError("the ", Context::backend(), " back end did not start: ", error.what());
    }
  });
}

}  // namespace kola::detail
