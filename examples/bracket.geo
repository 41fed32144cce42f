// An angle bracket with a bolt hole in each leg. gmsh -3 -clmax SIZE bracket.geo meshes it.
SetFactory("OpenCASCADE");

Box(1) = {0, 0, 0, 1.6, 1, 0.5};
Box(2) = {0, 0, 0, 0.5, 1, 1.4};
Cylinder(3) = {1.1, 0.5, -0.1, 0, 0, 0.7, 0.22};
Cylinder(4) = {-0.1, 0.5, 0.95, 0.7, 0, 0, 0.22};
BooleanUnion(5) = {Volume{1}; Delete;}{Volume{2}; Delete;};
BooleanDifference(6) = {Volume{5}; Delete;}{Volume{3, 4}; Delete;};
