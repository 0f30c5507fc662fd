import json

from tests.library.test_commands import cir, reply  # noqa: F401 (a fixture)

# ruff: noqa: F811


def test_labelling_from_the_command_line(cir, photos):
    add = ("labels", "add", "in red", "flat", "--image", "0.png", "--target", "1.png")
    assert [reply(cir, *add, "--dislike", "2.png") for _ in range(2)] == [{"id": 1}] * 2
    assert reply(cir, "labels", "add", "a boot", "--target", "3.png") == {"id": 2}
    assert reply(cir, "labels", "edit", 1, "in blue", "tall")["text"] == "in blue; tall"
    assert cir("labels", "list")[1].splitlines() == [
        f'     2  "a boot" -> {photos / "3.png"}',
        f'     1  {photos / "0.png"} + "in blue; tall" -> {photos / "1.png"}',
    ]
    listed = reply(cir, "labels", "list")["labels"]
    assert listed[1]["rounds"][0]["dislike"][0]["path"] == str(photos / "2.png")

    assert "Simplified: 1" in cir("labels", "export", "a.csv")[1]
    assert reply(cir, "labels", "export", "a.jsonl")["written"] == 2
    assert reply(cir, "labels", "delete", 1) == {"deleted": 1}
    assert reply(cir, "labels", "import", "a.jsonl") == {"added": 1, "known": 1, "problems": []}
    assert reply(cir, "status")["labels"] == 2


def test_bad_rows_are_listed_and_fail_an_import_only_if_there_are_no_others(cir, photos):
    (photos / "a.csv").write_text("text,target\nred,1.png\n" + "red,gone.png\n" * 30)
    status, output, _ = cir("labels", "import", "a.csv")
    assert (status, len(output.splitlines())) == (0, 22)
    assert "Line 3: There is no picture at" in output

    (photos / "a.csv").write_text("text,target\nred,gone.png\n")
    status, output, errors = cir("labels", "import", "a.csv", "--json")
    assert (status, json.loads(output)["problems"][0]["line"]) == (1, 2)
    assert "No row" in errors


def test_a_mistake_gives_one_line_and_changes_nothing(cir):
    cir("labels", "add", "red", "--target", "1.png")
    for arguments in (
        ("add", "--target", "1.png"),
        ("edit", 7, "blue"),
        ("delete", 1, 7),
        ("export", "a.txt"),
        ("import", "0.png"),
    ):
        status, output, errors = cir("labels", *arguments)
        assert (status, output, len(errors.splitlines())) == (1, "", 1)
    assert reply(cir, "status")["labels"] == 1
