"""Datum and axes follow from the hull. Where its file cannot settle them, the option is named."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from manifold3d import CrossSection, Manifold
from pytest import approx
from scipy.spatial.transform import Rotation
from solids import afloat, arrays, box, measure, pontoon

import shipgen_core as shipgen
from shipgen_core import ShipGenError
from shipgen_core.errors import Unsettled, UnsettledBow, UnsettledUnits, UnsettledUp


def topsides():
    mast = box((20, 20.3), (-0.15, 0.15), (3, 60))
    return {
        "a mast taller than the hull is long": [mast],
        "a sail": [mast, box((6, 20), (-0.02, 0.02), (7, 55))],
        "a house of nearly the whole beam": [box((3, 29), (-4.6, 4.6), (4, 14))],
        "a house to one side": [box((10, 18), (1, 4.5), (4, 9))],
        "a platform over the bow": [
            box((30, 33), (-2, 2), (4, 8)),
            box((28, 46), (-6, 6), (8, 8.3)),
        ],
        "a house with sloping sides": [
            Manifold.cylinder(6, 6, 4.5, 4).rotate([0, 0, 45]).translate([15, 0, 4])
        ],
    }


def turned(vertices, degrees):
    """About the x, y and z axes in turn."""
    return Rotation.from_euler("xyz", degrees, degrees=True).apply(vertices)


@pytest.mark.parametrize("heading", [0, 90, 180])
@pytest.mark.parametrize("name", list(topsides()))
def test_what_stands_on_deck_moves_no_axis(name, heading):
    vertices, faces = arrays(pontoon(), *topsides()[name])
    e = measure(turned(vertices, [0, 0, heading]), faces, draft=2)
    assert (e.source.up, e.source.bow) == ("+z", {0: "+x", 90: "+y", 180: "-x"}[heading])
    assert (e.volume, e.wetted_area, e.depth) == approx((*afloat(pontoon(), 2), 4))


@pytest.fixture(scope="module")
def frigate(ship):
    """With a dome and a rudder that hang below its keel."""
    mesh = shipgen.mesh(ship, 3000)
    dome = Manifold.sphere(1, 24).scale([5, 1.6, 2]).translate([91, 0, 0])
    vertices, faces = arrays(dome, box((2, 6), (-0.2, 0.2), (-1, 5)))
    vertices, faces = (
        np.vstack([mesh.vertices, vertices]),
        np.vstack([mesh.faces, faces + len(mesh.vertices)]),
    )
    return vertices, faces, measure(vertices, faces, draft=5)


def test_the_keel_line_does_not_jump_with_trim(frigate):
    vertices, faces, level = frigate
    assert level.source.keel == 0 and level.canoe_draft == 5
    trims = np.linspace(-0.6, 0.6, 13)
    keels = [
        shipgen.shape_from(turned(vertices - [50, 0, 0], [0, trim, 0]), faces).source.keel
        for trim in trims
    ]
    assert np.abs(np.diff(keels)).max() < 0.1 and keels[4:9] == approx([0] * 5, abs=0.005)


@settings(max_examples=12)
@given(roll=st.floats(1, 6), trim=st.floats(-4, 4), yaw=st.floats(-180, 180), side=st.booleans())
def test_a_hull_that_lies_askew_is_squared(frigate, roll, trim, yaw, side):
    vertices, faces, square = frigate
    e = measure(turned(vertices, [roll if side else -roll, trim, yaw]) + [5, -7, 3], faces, draft=5)
    for name in ("volume", "wetted_area", "lwl", "bwl", "km", "depth"):
        assert getattr(e, name) == approx(getattr(square, name), rel=2e-3), name
    assert e.lcb_percent == approx(square.lcb_percent, abs=0.05)


@pytest.mark.parametrize("yaw", [0.3, 2, 8, 45, 200])
def test_a_heading_changes_nothing(frigate, yaw):
    vertices, faces, square = frigate
    hull = shipgen.shape_from(given := turned(vertices, [0, 0, yaw]), faces, up="z")
    (e,) = shipgen.evaluate(hull, draft=5, speeds=[1.0])
    assert (e.wetted_area, e.bwl, e.km) == approx(
        (square.wetted_area, square.bwl, square.km), rel=1e-3
    )
    stem = hull.placement @ [e.lcb - square.lcb + vertices[:, 0].max(), 0, 0, 1]
    assert stem[:2] == approx(given[vertices[:, 0].argmax(), :2], abs=0.1)


def vee(length=12):
    section = CrossSection([[(0, 0), (1.5, 0.5), (1.9, 1.8), (-1.9, 1.8), (-1.5, 0.5)]])
    prism = section.extrude(length).rotate([90, 0, 90])
    return prism ^ pontoon(length, 3.8, 2)


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("parts", ["open", "open, with no deck", "closed"])
@pytest.mark.parametrize("bottom", ["vee", "tunnel", "flat"])
def test_half_hulls(bottom, parts, side):
    flat = pontoon(12, 4, 1.8)
    tunnel = flat - box((-1, 13), (-0.8, 0.8), (-1, 0.9))
    whole = {"vee": vee(), "tunnel": tunnel, "flat": flat}[bottom]
    vertices, faces = arrays(whole.trim_by_plane([0, side, 0], 0))
    _, y, z = vertices[faces].T
    if parts != "closed":
        faces = faces[
            ~(np.abs(y) < 1e-9).all(axis=0) & ~((z > 1.79).all(axis=0) & ("deck" in parts))
        ]
    twin = whole.slice(0.5).num_contour() > 1  # whose closed half might as well be a proa
    e = measure(vertices, faces, {"half": True} if twin and parts == "closed" else {}, draft=0.7)
    assert e.source.half and (e.source.up, e.source.bow) == ("+z", "+x")
    assert (e.volume, e.wetted_area) == approx(afloat(whole, 0.7), rel=1e-4)


def test_a_closed_half_off_the_centre_plane_is_a_question():
    vertices, faces = arrays(vee().trim_by_plane([0, 1, 0], 0).translate([0, 5, 0]))
    with pytest.raises(Unsettled, match="--half"):
        measure(vertices, faces, draft=0.7)
    volumes = [
        measure(vertices, faces, {"half": half, "up": "z"}, draft=0.7).volume
        for half in (True, False)
    ]
    assert volumes == approx(afloat(vee(), 0.7)[0] * np.array([1, 0.5]))


def test_a_drawn_water_plane_is_no_part_of_the_hull():
    vertices, faces = arrays(vee())
    plane = np.array([[-3, -6, 0.7], [15, -6, 0.7], [15, 6, 0.7], [-3, 6, 0.7]])
    faces = np.vstack([faces, len(vertices) + np.array([[0, 1, 2], [0, 2, 3]])])
    e = measure(np.vstack([vertices, plane]), faces, draft=0.9)
    assert (e.length, e.volume, e.wetted_area) == approx((12, *afloat(vee(), 0.9)))


def test_a_proa_floats_upright_and_is_judged_on_its_weaker_side():
    proa = [pontoon(12, 1.2, 1.2), pontoon(6, 0.5, 1).translate([3, -4, 0.2])]
    proa += [box((x, x + 0.3), (-4, 0), (0.9, 1.1)) for x in (4, 7)]
    e = measure(*arrays(*proa), {"up": "z"}, draft=0.5, kg=0.9, curves=True)
    assert e.stability.floating.heel == 0 and e.stability.gz[0] == approx(0, abs=1e-6)
    assert e.tcb < -0.2
    mirrored = [part.mirror([0, 1, 0]) for part in proa]
    other = measure(*arrays(*mirrored), {"up": "z"}, draft=0.5, kg=0.9, curves=True)
    assert other.stability.gz[4] != approx(e.stability.gz[4], abs=0.1)
    values = [[c.value for c in each.stability.criteria] for each in (e, other)]
    assert values[0] == approx(values[1], abs=1e-3)


@pytest.mark.parametrize(("x", "y"), [((5, 7), 0.1), ((0, 9), 0.15)], ids=["fin", "long keel"])
def test_the_canoe_body_has_a_draft_of_its_own(x, y):
    keel = box(x, (-y, y), (-1.6, 0.2))
    e = measure(*arrays(vee(), keel), draft=2.3)
    bare = measure(*arrays(vee()), draft=0.7)
    assert e.canoe_draft == approx(0.7, abs=0.02) and bare.canoe_draft == 0.7
    assert e.block_coefficient == approx(e.volume / (e.lwl * e.bwl * e.canoe_draft))


def test_ends_that_differ_but_do_not_show_the_bow():
    profile = CrossSection([[(0, 0), (34, 0), (40, 3), (40, 4), (0, 4)]])
    vertices, faces = arrays(profile.extrude(10).translate([0, 0, -5]).rotate([90, 0, 0]))
    assert measure(vertices, faces, draft=2).source.bow == "+x"
    with pytest.raises(UnsettledBow, match="--bow"):
        measure(vertices * [-1, -1, 1], faces, draft=2)
    assert measure(vertices * [-1, -1, 1], faces, {"bow": "-x"}, draft=2).lcb_percent < 0


def test_the_way_up_is_found_or_asked():
    barge = pontoon() - pontoon(39, 9.7, 5, 3).translate([0.15, 0, 0])
    for solid in (vee(), pontoon(), barge, vee() + box((5, 5.2), (-0.1, 0.1), (1, 16))):
        vertices, faces = arrays(solid)
        assert measure(turned(vertices, [-90, 0, 0]), faces, draft=1).source.up == "+y"
    vertices, faces = arrays(vee())
    with pytest.raises(UnsettledUp, match="upside down"):
        measure(vertices * [1, -1, -1], faces, draft=1)
    vertices, faces = arrays(pontoon())
    with pytest.raises(UnsettledUp, match="upside down"):
        measure(vertices * [1, -1, -1], faces[vertices[faces, 2].min(axis=1) < 4], draft=1)


def test_a_ship_in_two_centimetres_of_water_is_a_question_about_units():
    mesh = arrays(pontoon(400, 60, 35))
    with pytest.raises(UnsettledUnits, match="--units"):
        measure(*mesh, draft=0.02)
    with pytest.raises(UnsettledUnits, match="--units"):
        measure(*mesh, mass=0.0005)
    assert measure(*mesh, {"units": "mm"}, draft=0.02).length == approx(0.4)
    assert measure(*mesh, {"units": "m"}, draft=0.02).volume == approx(420)


@pytest.mark.parametrize("share", 10.0 ** np.arange(-9, -1))
def test_very_small_drafts_give_figures_or_a_reason(ship, share):
    mesh = shipgen.mesh(ship, 1000)
    keen = shipgen.shape_from(*arrays(vee()), units="m")
    for hull in (
        ship,
        shipgen.nurbs(ship),
        shipgen.shape_from(mesh.vertices, mesh.faces, units="m"),
        keen,
    ):
        for condition in ({"draft": max(9 * share, 1e-6)}, {"mass": share}):
            try:
                (e,) = shipgen.evaluate(hull, **condition, curves=True)
            except ShipGenError as error:
                assert "too small" in str(error) and share < 1e-2
            else:
                assert np.isfinite(
                    [e.km, e.resistance[0].total, *(e.stability.gz if e.stability else ())]
                ).all()
                assert e.volume > 0


def test_a_lopsided_barge_is_not_stood_on_its_edge():
    barge = box((0, 40), (-6, 6), (0, 3)) - box((-1, 6), (2, 7), (-1, 4))
    e = measure(*arrays(barge), {"bow": "x"}, draft=2)
    assert e.source.up == "+z" and e.volume == approx(afloat(barge, 2)[0])
