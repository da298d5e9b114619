"""No command replaces an input, or a file that we did not write."""

import io
import json
import os
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from bench import cli as bench_cli
from bench.gate.baseline import Baseline
from impl import Mixer
from impl.mixing.files import is_saved_mixer
from theory import InputError
from theory import cli as theory_cli
from theory.plumbing import outputs
from theory.plumbing.figures import new_figure, rendered

MAP = [
    "--K",
    3,
    "--T",
    1000,
    "--Gamma",
    4,
    "--V",
    2,
    "--Lambda",
    50,
    "--advise",
    "full",
    "--map",
    "V",
    "Lambda",
]


def picture(file_format):
    figure, (axes,) = new_figure(size=(1, 1))
    axes.plot([0, 1])
    return rendered(figure, file_format, 30)


def test_a_stamped_png_has_sound_chunks_and_the_same_pixels():
    plain = picture("png")
    stamped = outputs.stamped(plain, ".png")
    Image.open(io.BytesIO(stamped)).verify()
    before, after = (Image.open(io.BytesIO(content)) for content in (plain, stamped))
    assert np.array_equal(before, after) and after.text["Comment"].startswith("regretcheck")
    assert stamped[-12:] == plain[-12:]


def test_a_stamped_svg_is_the_same_xml():
    plain = picture("svg")
    trees = (ElementTree.fromstring(content) for content in (plain, outputs.stamped(plain, ".svg")))
    assert len(set(map(ElementTree.tostring, trees))) == 1


def test_a_stamped_pdf_still_leads_to_each_object():
    stamped = outputs.stamped(picture("pdf"), ".pdf")
    table = stamped[int(re.search(rb"\n% regretcheck \S+\nstartxref\n(\d+)\n%%EOF\n$", stamped)[1]) :]
    offsets = re.findall(rb"(\d{10}) 00000 n", table)
    assert table.startswith(b"xref") and len(offsets) > 5
    assert all(stamped[int(at) :].startswith(b"%d 0 obj" % n) for n, at in enumerate(offsets, 1))


@pytest.mark.parametrize("suffix", [".png", ".SVG", ".pdf", ".tex", ".html"])
def test_only_our_untouched_output_is_replaced(tmp_path, suffix):
    kind, path = suffix[1:].lower(), tmp_path / f"result{suffix}"
    plain = picture(kind) if kind in ("png", "svg", "pdf") else b"some text\n"
    for _ in range(2):
        outputs.write_stamped(path, plain)
    ours = path.read_bytes()
    for theirs in (plain, b"!" + ours[1:], ours + b"\n", ours[:-1], ours + ours):
        path.write_bytes(theirs)
        with pytest.raises(InputError, match="did not write it"):
            outputs.write_stamped(path, plain)
        assert path.read_bytes() == theirs


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_known_under_another_name_even_if_we_wrote_it(tmp_path, link):
    outputs.write_stamped(read := tmp_path / "read.html", b"text")
    link(read, other := tmp_path / "other.html")
    with pytest.raises(InputError, match="also an input"):
        outputs.check_output(other, inputs=[None, "absent", str(read)])


@pytest.mark.parametrize(
    ("name", "cause"), [(".", "a folder"), ("absent/a.png", "no such folder"), ("a.gif", "end in .png")]
)
def test_a_path_that_cannot_be_written_is_named(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        outputs.check_output(tmp_path / name, (".png",))


def test_two_outputs_cannot_share_a_file(tmp_path):
    with pytest.raises(InputError, match="--a and --c would both"):
        outputs.check_distinct({"--a": tmp_path / "W", "--b": tmp_path / "x", "--c": tmp_path / "y/../w"})


def test_a_draft_takes_the_files_place_whole_or_not_at_all_and_keeps_its_link_and_mode(tmp_path, write):
    (real := write("real", "old")).chmod(0o640)
    (link := tmp_path / "link").symlink_to(real)
    with pytest.raises(KeyboardInterrupt), outputs.drafting(link) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert real.read_text() == "old"
    outputs.write_whole(link, b"new")
    assert (real.read_text(), real.stat().st_mode & 0o777, link.is_symlink()) == ("new", 0o640, True)
    assert sorted(tmp_path.iterdir()) == [link, real]


@pytest.mark.parametrize("name", ["map", "history", "study"])
def test_a_plot_replaces_only_an_earlier_plot(command, write, root, monkeypatch, name):
    monkeypatch.setattr("theory.advice.MAP_CELLS", 2)
    asked = {
        "map": [theory_cli.main, *MAP],
        "history": [bench_cli.main, "history", "--folder", root / "tests" / "stored" / "history-1"],
        "study": [bench_cli.main, "study", "comparison"],
    }[name]
    mine = write("mine.svg", "<svg/>")
    refused = command(*asked, "--plot", mine)
    assert (refused.status, mine.read_text()) == (2, "<svg/>") and "mine.svg" in refused.err
    if name != "study":
        assert [command(*asked, "--plot", "new.svg").status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("target", ["stated.py", "factors.py"])
def test_the_map_does_not_replace_a_theorem_file_or_what_it_imports(command, write, target):
    write("factors.py", "FACTOR = 2")
    imports = "from factors import FACTOR\nfrom theory import Bound\nfrom theory.symbols import T\n"
    write("stated.py", f"{imports}MINE = Bound(feedback='full', forms=[FACTOR * T])")
    before = Path(target).read_text()
    Path("map.png").symlink_to(target)
    refused = command(theory_cli.main, "stated.py:MINE", *MAP)
    assert refused.status == 2 and "also an input" in refused.err and Path(target).read_text() == before


@pytest.mark.parametrize(
    "save",
    [Mixer().save, lambda path: Mixer.save_each({"a": Mixer()}, path), Baseline("m", "c", {"a": 1.0}).save],
    ids=["mixer", "mixers", "baseline"],
)
def test_a_saved_state_replaces_only_its_own_kind(write, tmp_path, save):
    neighbour, path = write("state.json.draft", "mine"), tmp_path / "state.json"
    save(path)
    save(path)
    edited = json.dumps(json.loads(path.read_text()) | {"remark": "mine"})
    for theirs in ("day,load\n1,2\n", '{"about": "a regretcheck mixer"}', edited):
        path.write_text(theirs)
        with pytest.raises(InputError, match="did not write it"):
            save(path)
        assert path.read_text() == theirs
    assert neighbour.read_text() == "mine"


def test_a_saved_mixer_of_any_version_is_recognised(root):
    found = [path.name for path in sorted((root / "tests" / "stored").iterdir()) if is_saved_mixer(path)]
    assert found == ["mixer-1.json", "mixer-2.json", "mixers-1.json"] and not is_saved_mixer("absent")
