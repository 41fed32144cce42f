"""The bodies and domains, with named faces and materials."""

from __future__ import annotations

from typing import TypeAlias

import netgen.occ as occ

Shape: TypeAlias = occ.TopoDS_Shape


def bracket() -> Shape:
    """A ribbed L bracket with bolt holes, in mm: held at its back, loaded at its tip."""
    rib = occ.WorkPlane(occ.Axes((0, 34, 0), n=-occ.Y, h=occ.X)).MoveTo(12, 12).LineTo(70, 12).LineTo(12, 60)
    body = occ.Box((0, 0, 0), (100, 60, 12)) + occ.Box((0, 0, 0), (12, 60, 80)) + rib.Close().Face().Extrude(8)
    for side in (13, 47):
        body -= occ.Cylinder((80, side, -1), occ.Z, r=7, h=14)
        body -= occ.Cylinder((-1, side, 60), occ.X, r=7, h=14)
    body.faces.name = "free"
    body.faces.Min(occ.X).name = "held"
    body.faces.Max(occ.X).name = "load"
    body.faces.Min(occ.Y).name = "side"
    body.faces.Max(occ.Z).name = "top"
    return body.mat("body")


def layered_bracket() -> Shape:
    """The bracket, cut by a soft layer and with a separate tip."""
    body, layer, tip = bracket(), occ.Box((35, -1, -1), (50, 61, 81)), occ.Box((65, -1, -1), (101, 61, 81))
    return occ.Glue([(body - layer - tip).mat("body"), (body * layer).mat("layer"), (body * tip).mat("tip")])


def thin_section() -> Shape:
    """A perforated channel section, 300 mm long, with walls of 1 mm."""
    body = occ.Box((0, 0, 0), (300, 60, 40)) - occ.Box((-1, 1, 1), (301, 59, 41))
    for along in (75, 150, 225):
        body -= occ.Cylinder((along, 30, -1), occ.Z, r=15, h=3)
    body.faces.name = "free"
    body.faces.Min(occ.X).name = "held"
    body.faces.Max(occ.X).name = "load"
    return body.mat("body")


def lug() -> Shape:
    """A block with an eye that butts against the bracket's tip."""
    body = occ.Box((100, 0, 0), (150, 60, 12)) - occ.Cylinder((130, 30, -1), occ.Z, r=10, h=14)
    body.faces.name = "free"
    body.faces.Min(occ.X).name = "tied"
    body.faces.Max(occ.X).name = "load"
    return body.mat("body")


def channel() -> Shape:
    """Schaefer and Turek's channel with a cylinder, in 3D."""
    box, cylinder = occ.Box((0, 0, 0), (2.5, 0.41, 0.41)), occ.Cylinder((0.5, 0.2, -1), occ.Z, r=0.05, h=2)
    box.faces.name, cylinder.faces.name = "wall", "obstacle"
    box.faces.Min(occ.X).name, box.faces.Max(occ.X).name = "inlet", "outlet"
    return box - cylinder


def flat_channel() -> Shape:
    """The same in 2D."""
    face = occ.Rectangle(2.2, 0.41).Face() - occ.Circle((0.2, 0.2), 0.05).Face()
    face.edges.name = "wall"
    face.edges.Min(occ.X).name, face.edges.Max(occ.X).name = "inlet", "outlet"
    return face


def inductor() -> Shape:
    """A coil around an iron core, under an aluminium disc, in a ball of air, in m."""
    ball = occ.Sphere((0, 0, 0), 0.1).bc("outer")
    core = occ.Cylinder((0, 0, -0.04), occ.Z, r=0.018, h=0.08).mat("iron")
    coil = (
        occ.Cylinder((0, 0, -0.025), occ.Z, r=0.05, h=0.05) - occ.Cylinder((0, 0, -0.03), occ.Z, r=0.03, h=0.06)
    ).mat("coil")
    disc = occ.Cylinder((0, 0, 0.052), occ.Z, r=0.05, h=0.015).mat("disc")
    return occ.Glue([(ball - core - coil - disc).mat("air"), core, coil, disc])


def scatterer() -> Shape:
    """The unit ball, less a tilted rod."""
    rod = occ.Cylinder((-0.2, -0.1, -0.3), occ.Dir(1, 0.5, 2), r=0.2, h=0.7).bc("rod")
    return occ.Sphere((0, 0, 0), 1).bc("outer") - rod


def reservoir() -> Shape:
    """Sand, cut by a dipping shale layer, with a well, in m."""
    block, well = occ.Box((0, 0, 0), (100, 80, 40)), occ.Cylinder((60, 40, -1), occ.Z, r=4, h=42).bc("well")
    block.faces.name = "side"
    block.faces.Min(occ.Z).name, block.faces.Max(occ.Z).name = "bottom", "top"
    shale = occ.Box((-50, -50, 22), (150, 150, 30)).Rotate(occ.Axis((0, 0, 0), occ.Y), 6)
    return occ.Glue([(block - well - shale).mat("sand"), ((block - well) * shale).mat("shale")])


def panel() -> Shape:
    """A trapezoidal panel with two holes, in mm."""
    face = occ.WorkPlane().LineTo(1000, 100).LineTo(1000, 500).LineTo(0, 600).Close().Face()
    face = face - occ.Circle((300, 300), 100).Face() - occ.Circle((700, 300), 70).Face()
    face.edges.name = "free"
    face.edges.Min(occ.X).name = "held"
    return face
