// The gallery's problems, at a size n ≥ 1. Each throws InputError if it does not fit the index types.
#pragma once

#include <kola/gallery/gallery.hpp>

namespace kola::gallery {

Problem poisson(int n, Part part);
Problem convection(int n, Part part);
Problem tets(int n, Part part);
Problem elasticity(int n, Part part);
Problem anisotropy(int n, Part part);
Problem jumps(int n, Part part);
Problem neumann(int n, Part part);
Problem quadratic(int n, Part part);
Problem plate(int n, Part part);
Problem rubber(int n, Part part);
Problem stokes(int n, Part part);
Problem unsteady_stokes(int n, Part part);

}  // namespace kola::gallery
