"""What the markers `scenario` and `requirement` bring into a run's results."""

from tests.support import cases, hil, results, script

SOURCE = """
    pytestmark = pytest.mark.requirement("HR-1", text="of the module")

    @pytest.mark.requirement("HR-1", 7, text="Guests stay apart.", source="a.md:3", link="judged")
    def test_linked(bench):
        bench.configure(Access(bench.ports(1)[0], 10))

    @pytest.mark.requirement(txt="Nothing.")
    @pytest.mark.scenario(autor="me", covers="vlan.frame_size", id="another")
    def test_misspelt(bench):
        bench.configure(Access(bench.ports(1)[0], 10))
"""


def test_markers_reach_the_results_and_mistakes_in_them_are_warnings(tmp_path):
    done = hil("run", script(tmp_path, SOURCE), cwd=tmp_path)
    assert done.returncode == 0
    linked, misspelt = cases(tmp_path).values()
    details = {"text": "Guests stay apart.", "source": "a.md:3", "link": "judged"}
    assert linked["requirements"] == [{"id": "HR-1", **details}, {"id": "7", **details}]
    assert [one["text"] for one in misspelt["requirements"]] == ["of the module"]
    assert misspelt["covers"] == ["vlan.frame_size"]
    notes = "\n".join(results(tmp_path)["notes"])
    page = (tmp_path / "hil-out/report.html").read_text().replace("&#39;", "'")
    for warning in "key 'autor'; did you mean 'author'?", "key 'id'", "key 'txt'", "has no id":
        assert warning in notes
        assert warning in done.stdout
        assert warning in page
