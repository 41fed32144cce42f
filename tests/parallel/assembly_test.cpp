#include "assembly/chains.hpp"
#include "sharing.hpp"
#include "support/elements.hpp"

namespace kola::test {
namespace {

constexpr int mesh_side = 6;
constexpr int node_unknowns = 2;

/// The squares are dealt out in turn, whoever owns their nodes. So most of a rank's nodes are ghosts.
struct DealtMesh {
  explicit DealtMesh(Sharing sharing) : unknowns(0, sharing.context) {
    sharing.node_size = node_unknowns;
    const int size = mesh_side * mesh_side * node_unknowns;
    global = owned_then(sharing, size, {});
    own.block_size = node_unknowns;
    const auto all = squares(mesh_side);
    for (std::size_t e = sharing.rank(); e < all.size(); e += rank_count()) own.add_element(all[e]);
    for (int& node : own.listed) {
      const auto place = std::find(global.begin(), global.end(), node * node_unknowns) - global.begin();
      for (int a = 0; a < node_unknowns && place + a == static_cast<std::ptrdiff_t>(global.size()); ++a)
        global.push_back(node * node_unknowns + a);
      node = static_cast<int>(place) / node_unknowns;
    }
    unknowns =
        sharing.partition(size).with_ghosts(std::vector<int>(global.begin() + sharing.count(size), global.end()));
  }

  ElementMesh own;
  std::vector<int> global;  ///< Of each local unknown.
  Partition unknowns;
};

TEST(SharedAssembly, EqualsThatOfTheWholeMesh) {
  const ElementMesh whole = square_mesh(mesh_side, node_unknowns);
  const Numbers x = integers(whole.unknowns());
  for_each_sharing([&](const Sharing& sharing) {
    const DealtMesh mesh(sharing);
    Assembler<double> assembler(mesh.unknowns, mesh.own.listed, 4, node_unknowns);
    Vector<double> b(assembler.matrix().range());
    for (const double factor : {1.0, 3.0}) {
      assembler.add(scalars(mesh.own.matrices), factor);
      assembler.finish();
      EXPECT_EQ(shared_vmult(assembler.matrix(), x), scaled(multiply(whole.matrix(), x), factor));
      assembler.assemble(b, scalars(mesh.own.vectors));
      assembler.add(b, scalars(mesh.own.vectors), factor);
      EXPECT_EQ(gathered(b), scaled(whole.vector(), 1 + factor));
    }
  });
}

TEST(SharedAssembly, FixesUnknownsThatOnlyTheirElementsRanksList) {
  const ElementMesh whole = square_mesh(mesh_side, node_unknowns);
  const Numbers x = integers(whole.unknowns());
  Numbers load = multiply(whole.matrix(), x);
  Numbers forces(load.size());
  for (std::size_t row = 0; row < load.size(); row += 5) std::swap(forces[row], load[row]);
  for_each_sharing([&](const Sharing& sharing) {
    const DealtMesh mesh(sharing);
    std::vector<int> fixed;
    std::vector<double> values;
    for (int place = 0; place < static_cast<int>(mesh.own.vectors.size()); ++place) {
      const int unknown = mesh.own.unknown_at(place);
      if (mesh.global[unknown] % 5 != 0) continue;
      fixed.push_back(unknown);
      values.push_back(x[mesh.global[unknown]].real());
    }
    Assembler<double> assembler(mesh.unknowns, mesh.own.listed, 4, node_unknowns);
    assembler.assemble(scalars(mesh.own.matrices));
    DirichletConditions<double> conditions(mesh.unknowns, fixed);
    conditions.set_values(values);
    conditions.apply(assembler.matrix());
    auto b = shared_vector(mesh.unknowns, load);
    EXPECT_EQ(gathered(conditions.reactions(shared_vector(mesh.unknowns, x), b)), forces);
    conditions.apply(b);
    EXPECT_EQ(gathered(b), shared_vmult(assembler.matrix(), x));
  });
}

TEST(SharedAssembly, ThrowsOnAllRanksForBadInputOnOne) {
  const DealtMesh mesh(even_sharing());
  const bool is_faulty = own_rank() == rank_count() - 1;
  std::vector<int> listed = mesh.own.listed;
  if (is_faulty) listed[5] = 1000;
  EXPECT_TRUE(throws<InputError>("node 1000", [&] { return Assembler<double>(mesh.unknowns, listed, 4, 2); }));
  Assembler<double> assembler(mesh.unknowns, mesh.own.listed, 4, 2);
  std::vector<double> matrices = scalars(mesh.own.matrices);
  if (is_faulty) matrices.pop_back();
  EXPECT_TRUE(throws<InputError>("were given", [&] { assembler.assemble(matrices); }));
  EXPECT_TRUE(throws<InputError>("cannot be fixed",
                                 [&] { return DirichletConditions<double>(mesh.unknowns, {is_faulty ? -1 : 0}); }));
}

/// The last rank gives all constraints, and has every other rank's unknowns as ghosts.
AffineConstraints<double> given_by_last_rank(ConstraintList list, const Partition& partition) {
  const auto first = static_cast<int>(partition.first_owned());
  const bool gives = own_rank() == rank_count() - 1;
  std::vector<int> ghosts(gives ? first : 0);
  std::iota(ghosts.begin(), ghosts.end(), 0);
  if (!gives) list = {};
  for (std::vector<int>* unknowns : {&list.constrained, &list.masters})
    for (int& unknown : *unknowns) unknown += unknown < first ? partition.locally_owned_size() : -first;
  AffineConstraints<double> constraints(partition.with_ghosts(ghosts), list.constrained, list.offsets, list.masters,
                                        scalars(list.weights));
  constraints.set_inhomogeneities(scalars(list.inhomogeneities));
  return constraints;
}

TEST(SharedChains, AreResolvedHoweverOftenTheyChangeRank) {
  constexpr int size = 10'000;
  for_each_sharing([&](const Sharing& sharing) {
    const Partition partition = sharing.partition(size);
    for (const std::vector<int>& numbering : chain_numberings(size)) {
      const ConstraintList list = averaging_chain(numbering);
      const Numbers expected = averaging_solution(numbering);
      auto x = shared_vector(partition, free_part(expected, list));
      given_by_last_rank(list, partition).distribute(x);
      EXPECT_TRUE(is_near(gathered(x), expected, 1e-11));
    }
  });
}

TEST(SharedChains, ThatCloseIntoACycleAreRefusedOnAllRanks) {
  constexpr int size = 10'000;
  for (const std::vector<int>& numbering : chain_numberings(size)) {
    ConstraintList list = averaging_chain(numbering);
    list.add(numbering.back(), {{numbering.front(), 1}});
    EXPECT_TRUE(throws<InputError>("lies in a cycle",
                                   [&] { return given_by_last_rank(list, even_sharing().partition(size)); }));
  }
}

}  // namespace
}  // namespace kola::test
