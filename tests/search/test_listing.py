from PIL import Image

from desktop_cir import Request, Round
from tests.helpers import write_picture
from tests.media.files import dng


def test_grouping_stacks_a_raw_file_with_the_jpeg_of_its_folder_and_name(library, photos):
    write_picture(photos / "shot.jpg", 10)
    write_picture(photos / "trip" / "shot.jpg", 11)
    developed = Image.new("RGB", (96, 64), "teal")
    (photos / "shot.dng").write_bytes(dng(developed, developed))
    library.index()

    def stacks(group):
        results = library.search(Request((Round(text="a"),), group=group)).results
        return [{each.path for each in (r.picture, *r.stack)} for r in results if r.stack]

    assert stacks(group=True) == [{photos / "shot.jpg", photos / "shot.dng"}]
    assert stacks(group=False) == []
