#pragma once

namespace kola::detail {

/// Where a row's unknown lies, from the centre of the mesh. Axes that the mesh lacks are zero.
struct Point {
  double coordinates[3];
};

}  // namespace kola::detail
