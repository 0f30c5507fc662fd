from io import BytesIO

from PIL import Image
from psd_tools import PSDImage
from psd_tools.constants import Resource

from tests.media.files import assert_is_card, card


def test_a_document_without_a_preview_is_drawn_from_its_layers(read):
    document = PSDImage.new("RGB", (96, 64))
    document.create_pixel_layer(card(), name="Card")
    document.create_pixel_layer(Image.new("RGB", (96, 64)), name="Hidden").visible = False
    saved = BytesIO()
    document.save(saved)
    document = PSDImage.open(BytesIO(saved.getvalue()))
    # Photoshop leaves the preview blank in such a file, and says so in this resource.
    document.image_resources.get_data(Resource.VERSION_INFO).has_composite = False
    document.low_level.image_data = PSDImage.new("RGB", (96, 64)).low_level.image_data
    without_preview = BytesIO()
    document.low_level.write(without_preview)
    assert_is_card(read(without_preview.getvalue()).image)
