import pytest

CDN = "https://cdn.example/files"
OLDER = (
    "Handle,Title,Body (HTML),Type,Tags,Option1 Name,Option1 Value,Option2 Name,Option2 Value,"
    "Variant SKU,Variant Inventory Qty,Variant Price,Variant Barcode,Image Src,Image Position,"
    "Variant Image\n"
)
NEWER = (
    "URL handle,Title,Description,Type,Tags,Option1 name,Option1 value,Option2 name,Option2 value,"
    "SKU,Inventory quantity,Price,Barcode,Product image URL,Image position,Variant image URL\n"
)
SHOPIFY_ROWS = f"""\
boot,Ankle boot,"<p>Soft <b>suede</b>
&amp; cork</p>",Boots,"Autumn, New",Color,Red,Size,38,0011,0,99.00,'0400001,\
{CDN}/black_925x.jpg?v=1,2,{CDN}/red_925x.jpg
boot,,,,,,Red,,39,0012,4,130.00,,{CDN}/red_925x.jpg,1,{CDN}/red_925x.jpg
boot,,,,,,Black,,38,0013,2,110.00,,,,{CDN}/black_925x.jpg
boot,,,,,,,,,,,,,{CDN}/the%20sole.jpg,3,
belt,Belt,,Belts,,Title,Default Title,,,,1,20.00,,{CDN}/IMG_77.jpg,1,
"""
WOOCOMMERCE = f"""\
ID,Type,SKU,Name,In stock?,Stock,Sale price,Regular price,Categories,Images,Parent,\
Attribute 1 name,Attribute 1 value(s),Attribute 2 name,Attribute 2 value(s)
1,variable,tee,Tee,1,,,,Clothing > Tops,"{CDN}/tee.jpg, {CDN}/logo.jpg",,Color,"Red, Blue",\
Size,"S, M"
2,simple,cap,Cap,0,,16,18,Clothing > Hats,{CDN}/logo.jpg,,,,,
3,variable,,Sock,1,,,,Clothing,{CDN}/sock-300x300.jpg,,,,,
4,variation,tee-red,Tee - Red,1,,,20,,{CDN}/tee-red.jpg,tee,Color,Red,Size,
5,variation,tee-blue,Tee - Blue,0,,15,20,,,tee,Color,Blue,Size,M
6,variation,,Sock - Long,1,,,5,,,id:3,,,,
"""


@pytest.fixture(params=[OLDER, NEWER], ids=["older", "newer"])
def shopify(shop, request):
    shop.add("red.jpg", "black.png", "The Sole.jpg", "belt.jpg")
    report = shop.load(request.param + SHOPIFY_ROWS)
    assert (report.layout, report.products, report.variants) == ("shopify", 2, 4)
    assert report.unmatched == []
    return shop


def test_shopify_products(shopify):
    assert shopify.views("boot") == ["red.jpg", "black.png", "The Sole.jpg"]
    assert shopify.views("belt") == ["belt.jpg"]
    black = shopify.product("black.png")
    assert (black.sku, black.title, black.price, black.in_stock) == (
        "0013",
        "Ankle boot",
        110,
        True,
    )
    assert black.fields["Type"] == "Boots"
    variants = shopify.store.products.variants("products", "boot")
    assert [variant.sku for variant in variants] == ["0011", "0012", "0013"]
    rows = shopify.store.products.rows("products", "boot")
    assert [row["Title"] for row in rows] == ["Ankle boot", "", "", ""]
    assert list(rows[3]) == list(black.fields) == shopify.store.products.columns("products")


def test_one_variant_has_to_meet_every_condition(shopify):
    assert shopify.where("color=red") == ["red.jpg", "The Sole.jpg"]
    assert shopify.where("colour=red", "in stock=yes", "price<120") == []
    cheap = ("in stock=yes", "price<120", "type=boots")
    assert shopify.where(*cheap) == ["black.png", "The Sole.jpg"]
    assert shopify.product("The Sole.jpg", *cheap).sku == "0013"
    assert shopify.product("red.jpg", "product.size=39").price == 130
    assert shopify.where("tags=new", "color!=red") == ["black.png", "The Sole.jpg"]


@pytest.mark.parametrize(
    ("caps", "sold_out"),
    [("-2", ["tee.jpg"]), ("0.00", ["tee.jpg"]), ("?", ["tee.jpg"]), ("3", ["bag.jpg", "tee.jpg"])],
)
def test_untracked_stock_counts_only_where_the_shop_keeps_it(shop, caps, sold_out):
    shop.add("bag.jpg", "cap.jpg", "tee.jpg")
    shop.load(
        "Handle,Title,Variant Inventory Tracker,Variant Inventory Qty,Image Src\n"
        f"bag,Bag,,0,bag.jpg\ncap,Cap,,{caps},cap.jpg\ntee,Tee,shopify,0,tee.jpg\nTotal,,,9,\n"
    )
    assert shop.where("in stock=no") == sold_out


def test_codes_and_words_find_shopify_products(shopify):
    texts = shopify.store.texts
    assert shopify.paths(texts.exact("0013")) == ["black.png", "The Sole.jpg"]
    assert shopify.paths(texts.exact("0400001"))[0] == "red.jpg"
    assert len(texts.exact("BOOT")) == len(texts.matches("suede boots autumn", 10)) == 3
    assert texts.matches("amp", 10) == texts.matches("b", 10) == {}


def test_woocommerce(shop):
    shop.add("tee.jpg", "logo.jpg", "tee-red.jpg", "sock.jpg")
    report = shop.load(WOOCOMMERCE)
    assert (report.layout, report.products, report.variants) == ("woocommerce", 3, 4)
    assert shop.views("tee") == ["tee.jpg", "logo.jpg", "tee-red.jpg"]
    assert shop.views("cap") == ["logo.jpg"]
    assert shop.views("id:3") == ["sock.jpg"]
    assert shop.product("logo.jpg").price == 16
    assert shop.product("logo.jpg", "categories=Tops", "price<18").sku == "tee-blue"
    assert shop.where("product.size=S") == ["tee.jpg", "logo.jpg", "tee-red.jpg"]
    assert shop.where("product.size=S", "color=Blue") == []
    assert shop.where("in stock=no") == ["tee.jpg", "logo.jpg"]
    assert len(shop.store.products.rows("products", "tee")) == 3


def test_colours_of_a_style_are_separate_products_unless_told(shop):
    shop.add("0101.jpg", "0102.jpg")
    table = "article_id,product_code,prod_name,cost price\n0101,1,Sock,2\n0102,1,Sock,2\n"
    assert shop.load(table, "a.csv").products == 2
    assert shop.product("0101.jpg").price is None
    assert shop.load(table, name="styles", roles={"handle": "Product code"}).products == 1
    assert shop.views("1", "styles") == ["0101.jpg", "0102.jpg"]


def test_further_pictures_in_rows_columns_and_lists(shop):
    shop.add("a.jpg", "b.jpg", "c.jpg", "d.jpg", "e, f.jpg")
    report = shop.load(
        'sku,title,image,image 2\nA,Lamp,a.jpg | b.jpg,c.jpg\nA,,d.jpg,\nB,Rug,"e, f.jpg",\n'
    )
    assert (report.products, report.variants) == (2, 2)
    assert shop.views("A") == ["a.jpg", "b.jpg", "c.jpg", "d.jpg"]
    assert shop.views("B") == ["e, f.jpg"]
