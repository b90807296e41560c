"""What a script finds in an archive's folder, and which archives are refused."""

import random
import tarfile

import pytest
from archives import TIME, file, folder, hard_link, member, pack, symlink, tar_of

FORMATS = ["tar", "tgz", "tar.gz", "tar.zst", "tar.xz", "tar.bz2", "zip", "jar", "TGZ"]


def inside(rowpipe, name, content, command):
    path = rowpipe.write(f"packed/{name}", content)
    return rowpipe("run", "--archive", path, "--map", f"cd {name} && {command}", stdin="row\n")


def refusal(rowpipe, name, content):
    message = rowpipe.fails("run", "--archive", rowpipe.write(name, content), "--map", "cat", stdin="row\n").err
    assert name in message
    assert {path.name for path in (rowpipe.cache / "unpacked").iterdir()} == {"locks"}
    return message


@pytest.mark.parametrize("suffix", FORMATS)
def test_modes_links_and_names_are_kept(rowpipe, suffix):
    members = [
        folder("bin", 0o750),
        file("bin/tool", b"echo ran\n", 0o755),
        symlink("bin/alias", "tool"),
        symlink("bin/shell", "/bin/sh"),
        file("implied/北京 é.txt", b"note\n", 0o640),
        folder("empty"),
    ]
    command = "bin/alias && cat 'implied/北京 é.txt' && stat -c %a bin bin/tool implied/* empty && readlink bin/[as]*"
    result = inside(rowpipe, f"a.{suffix}", pack(suffix, members), command)
    assert result.lines == ["ran", "note", "750", "755", "640", "755", "tool", "/bin/sh"]


def test_times_and_hard_links_are_kept(rowpipe):
    content = tar_of([folder("d"), file("d/z", b"same\n"), hard_link("d/a", "./d/z")])
    result = inside(rowpipe, "a.tar", content, "cat d/a && stat -c %Y d && stat -c '%h %Y' d/*")
    assert result.lines == ["same", f"{TIME}", f"2 {TIME}", f"2 {TIME}"]


def test_a_program_gains_run_bits_and_nothing_keeps_set_user_id(rowpipe):
    content = pack("zip", [file("data", b"text"), file("script", b"#!/bin/sh\n"), file("su", b"\x7fELF", 0o4640)])
    assert inside(rowpipe, "a.zip", content, "stat -c %a *").lines == ["644", "755", "750"]


def test_a_name_need_not_be_utf8(rowpipe):
    content = tar_of([file("caf\udce9", b"latin\n")])
    assert inside(rowpipe, "a.tar", content, "cat \"$(printf 'caf\\351')\"").out == "latin\n"


def test_content_decides_the_format(rowpipe):
    assert inside(rowpipe, "a.tgz", pack("tar", [file("f", b"plain\n")]), "cat f").out == "plain\n"
    assert inside(rowpipe, "b.tar", pack("xz", [file("f", b"packed\n")]), "cat f").out == "packed\n"


def test_an_archive_may_be_empty(rowpipe):
    assert inside(rowpipe, "a.tgz", pack("tgz", []), "ls -a").lines == [".", ".."]


def test_another_suffix_is_shipped_as_it_is(rowpipe):
    result = rowpipe("run", "--archive", rowpipe.write("a/b.whl", "bytes\n"), "--map", "cat b.whl", stdin="row\n")
    assert result.out == "bytes\n"
    assert "shipped as it is" in result.err


def test_a_later_member_replaces_an_earlier_one_and_is_not_written_through_it(rowpipe):
    outside = rowpipe.write("outside", "untouched")
    members = [symlink("f", outside), file("f", b"second\n"), hard_link("g", "f"), file("f", b"third\n")]
    assert inside(rowpipe, "a.tar", tar_of(members), "cat f g").lines == ["third", "second"]
    assert outside.read_text() == "untouched"


def test_an_absolute_path_lands_inside_and_a_pipe_is_left_out(rowpipe):
    outside = rowpipe.folder / "outside"
    content = tar_of([file(str(outside)), member("pipe", tarfile.FIFOTYPE, 0o644)])
    assert inside(rowpipe, "a.tar", content, "find . ! -type d").out == f".{outside}\n"
    assert not outside.exists()


ESCAPES = {
    "parent": lambda outside: [file("../../../../work/outside/new")],
    "parent further down": lambda outside: [file("a/../../new")],
    "through a link": lambda outside: [symlink("a", outside), file("a/new")],
    "deep through a link": lambda outside: [symlink("a", outside), file("a/b/c/new")],
    "link after the file": lambda outside: [file("a/new"), symlink("a", outside)],
    "top folder as a link": lambda outside: [symlink(".", outside), file("new")],
    "hard link": lambda outside: [hard_link("a", outside / "kept")],
    "hard link through a link": lambda outside: [symlink("a", outside), hard_link("b", "a/kept")],
    "through a hard link to a link": lambda outside: [symlink("a", outside), hard_link("b", "a"), file("b/new")],
}


@pytest.mark.parametrize("escape", ESCAPES)
def test_no_member_lands_outside(rowpipe, escape):
    kept = rowpipe.write("outside/kept", "")
    assert "its member" in refusal(rowpipe, "a.tar", tar_of(ESCAPES[escape](kept.parent)))
    assert (list(kept.parent.iterdir()), kept.stat().st_nlink) == ([kept], 1)


def test_no_member_of_a_zip_lands_outside(rowpipe):
    assert "could land outside" in refusal(rowpipe, "a.zip", pack("zip", [file("../new")]))


@pytest.mark.parametrize("suffix", ["tgz", "tar.zst", "tar.xz", "tar.bz2", "zip"])
def test_a_truncated_or_damaged_archive_is_refused(rowpipe, suffix):
    whole = pack(suffix, [file("noise", random.Random(3).randbytes(50_000))])
    middle = len(whole) // 2
    for content in (b"", whole[:middle], whole[:-1], whole[:middle] + b"????" + whole[middle + 4 :], b"<html>" * 200):
        assert "cannot" in refusal(rowpipe, f"a.{suffix}", content)


@pytest.mark.parametrize("size", [100, 700, 1024, 1100])
def test_a_truncated_tar_is_refused_even_between_members(rowpipe, size):
    whole = tar_of([file("one", bytes(400)), file("two", bytes(400))])
    assert "cannot unpack" in refusal(rowpipe, "a.tar", whole[:size])


def test_limits_are_stated(rowpipe):
    huge, _ = file("huge")
    huge.size = 65 << 30
    assert "limit of 64 GiB" in refusal(rowpipe, "a.tar", huge.tobuf() + bytes(2048))
    assert "more than 2048 bytes" in refusal(rowpipe, "b.tar", tar_of([file("a/" * 1100 + "f")]))
    many = [file(f"{number}/" + "a/" * 40 + "f") for number in range(24_000)]
    assert "limit of 1000000 members" in refusal(rowpipe, "c.tar", tar_of(many))


@pytest.mark.parametrize(
    ("kind", "folder", "hint"), [("ARCHIVE", "env", "unpacked as env.tar/"), ("FILE", "env.tar", "added as a file")]
)
def test_a_wrong_path_into_an_archive_gets_a_hint(rowpipe, kind, folder, hint):
    with tarfile.open(rowpipe.folder / "env.tar", "w") as archive:
        archive.add(rowpipe.write("source/tool", "cat"), "tool")
    assert hint in rowpipe.sql_fails(f"ADD {kind} env.tar; SELECT TRANSFORM(1) USING '{folder}/tool'").err
