// Particle-mesh electrostatics in the periodic unit cube. Charges travel on one context, and the mesh's work runs on
// another. They sample the density ρ = 1 + Σ aᵢ cos 2π(xᵢ − t), whose field is Eᵢ = aᵢ sin 2π(xᵢ − t) / 2π.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <kola/kola.hpp>
#include <tuple>

#include "support/grid.hpp"
#include "support/kernels.hpp"
#include "support/program.hpp"
#include "support/vtk.hpp"

using namespace example;

namespace {

constexpr int side = 32;  // nodes
constexpr double h = 1.0 / side;

double amplitude(int axis) { return 1 - 0.25 * axis; }

/// The host's part: a drifting lattice of `count` particles a side, each with its charge in w.
void place_particles(kola::MirroredBuffer<kola::Float4>& particles, int count, double time) {
  const Grid lattice{{{count, count, count}}, {{1.0 / count, 1.0 / count, 1.0 / count}}};
  particles.resize(lattice.size());
  const auto on_host = particles.host_view();
  for (int i = 0; i < lattice.size(); ++i) {
    const Point x = lattice.position(i);
    const auto drifted = [&](int axis) { return static_cast<float>(std::fmod(x[axis] + time, 1)); };
    double density = 1;
    for (int axis = 0; axis < 3; ++axis) density += amplitude(axis) * std::cos(2 * pi * x[axis]);
    on_host(i) = {drifted(0), drifted(1), drifted(2), static_cast<float>(density / lattice.size())};
  }
}

/// The seven-point −Δ.
kola::SparseMatrix<double> periodic_laplacian(const kola::Context& context, const Grid& grid) {
  const int count = 7 * grid.size();
  const auto rows = device_array<int>("particle_mesh::rows", count);
  const auto columns = device_array<int>("particle_mesh::columns", count);
  const auto values = device_array<double>("particle_mesh::values", count);
  Kokkos::parallel_for(
      "particle_mesh::write_stencil", range(context, count), KOKKOS_LAMBDA(int k) {
        const int node = k / 7, arm = k % 7;
        rows(k) = node;
        columns(k) = arm == 6 ? node : grid.neighbour(node, arm / 2, arm % 2 == 0 ? -1 : 1);
        values(k) = (arm == 6 ? 6 : -1) / (h * h);
      });
  return kola::SparseMatrix<double>::from_coo(grid.size(), grid.size(), rows, columns, values, kola::Triangle::general,
                                              context);
}

/// One of the eight nodes around a particle, and its trilinear share of it.
struct Corner {
  KOKKOS_FUNCTION Corner(const Grid& grid, const kola::Float4& particle, int which) {
    const Point x = {{particle.x / h, particle.y / h, particle.z / h}};
    Triple at{};
    for (int axis = 0; axis < 3; ++axis) {
      const int place = static_cast<int>(x[axis]) + (which >> axis & 1);
      share *= 1 - std::fabs(x[axis] - place);
      at[axis] = place % side;
    }
    node = grid.index(at);
  }

  int node = 0;
  double share = 1;
};

void spread(const Grid& grid, const kola::View<kola::Float4>& particles, kola::Vector<double>& density) {
  density = 0;
  const kola::View<double> rho = density.view();
  Kokkos::parallel_for(
      "particle_mesh::spread", range(density.context(), particles.extent_int(0)), KOKKOS_LAMBDA(int i) {
        for (int which = 0; which < 8; ++which) {
          const Corner corner(grid, particles(i), which);
          Kokkos::atomic_add(&rho(corner.node), corner.share * particles(i).w / (h * h * h));
        }
      });
}

/// F = −q ∇φ, by central differences at the nodes.
void gather(const Grid& grid, const kola::Vector<double>& potential, const kola::View<kola::Float4>& particles,
            const kola::View<kola::Float3>& forces) {
  const kola::View<const double> phi = potential.view();
  Kokkos::parallel_for(
      "particle_mesh::gather", range(potential.context(), particles.extent_int(0)), KOKKOS_LAMBDA(int i) {
        float force[3] = {};
        for (int which = 0; which < 8; ++which) {
          const Corner corner(grid, particles(i), which);
          for (int axis = 0; axis < 3; ++axis) {
            const double drop = phi(grid.neighbour(corner.node, axis, -1)) - phi(grid.neighbour(corner.node, axis, 1));
            force[axis] += static_cast<float>(particles(i).w * corner.share * drop / (2 * h));
          }
        }
        forces(i) = {force[0], force[1], force[2]};
      });
}

/// Relative to the exact forces, in the 2-norm.
double force_error(const kola::MirroredBuffer<kola::Float4>& particles,
                   const kola::MirroredBuffer<kola::Float3>& forces, double time) {
  const auto p = particles.host_view();
  const auto f = forces.host_view();
  double error = 0, norm = 0;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    const Point x = {{p(i).x, p(i).y, p(i).z}}, force = {{f(i).x, f(i).y, f(i).z}};
    for (int axis = 0; axis < 3; ++axis) {
      const double exact = p(i).w * amplitude(axis) * std::sin(2 * pi * (x[axis] - time)) / (2 * pi);
      error += (force[axis] - exact) * (force[axis] - exact);
      norm += exact * exact;
    }
  }
  return std::sqrt(error / norm);
}

void particle_mesh() {
  const auto transfer = kola::Context::on_new_stream(), compute = kola::Context::on_new_stream();
  kola::MirroredBuffer<kola::Float4> particles(0, transfer);
  kola::MirroredBuffer<kola::Float3> forces(0, transfer);
  kola::Event uploaded, gathered;

  // Projecting the constants out of ρ adds the neutralising background without which there is no solution.
  const Grid grid{{{side, side, side}}, {{h, h, h}}};
  kola::SparseMatrix<double> A = periodic_laplacian(compute, grid);
  kola::Vector<double> constant(A.domain()), density(A.range()), potential(A.domain());
  constant = 1;
  A.set_nullspace({constant});
  kola::Solver<double> solver(A, kola::Options().set("preconditioner", "amg"));

  // An allocation would move a buffer, or add to a context's bytes.
  const auto memory = [&] {
    return std::tuple(particles.host_view().data(), particles.device_view().data(), forces.host_view().data(),
                      forces.device_view().data(), transfer.allocated_bytes(), compute.allocated_bytes());
  };

  std::printf("%9s %9s %10s %11s %12s\n", "particles", "capacity", "allocated", "iterations", "force error");
  double time = 0;
  int most = 0;
  for (const int count : {36, 42, 44, 54, 40, 50, 54, 46}) {
    const auto before = memory();
    place_particles(particles, count, time);
    forces.resize(particles.size());

    particles.copy_to_device();
    uploaded.record(transfer);
    uploaded.make_wait(compute);
    spread(grid, particles.device_view(), density);
    const kola::Report report = solver.solve(potential, density);
    gather(grid, potential, particles.device_view(), forces.device_view());
    gathered.record(compute);
    gathered.make_wait(transfer);
    forces.copy_to_host();
    transfer.fence();

    const bool allocated = memory() != before;
    const double error = force_error(particles, forces, time);
    std::printf("%9zu %9zu %10s %11d %11.2f%%\n", particles.size(), particles.capacity(), allocated ? "yes" : "no",
                report.iterations, 100 * error);
    check(report);
    check(error < 0.02, "the forces are right to 2%");  // the mesh weakens these waves by (2πh)²/4, or 1%
    check(count > most || !allocated, "only a new largest count allocates");
    most = std::max(most, count);
    time += 0.07;
  }
  write_vtk("particle_mesh", grid, {{"density", density.to_host()}, {"potential", potential.to_host()}});
}

}  // namespace

int main(int argc, char** argv) { return run(argc, argv, particle_mesh); }
