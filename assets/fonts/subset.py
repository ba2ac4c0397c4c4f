"""Rebuild the fonts in this folder from Debian's fonts-inter and fonts-noto-cjk."""

# mypy: disable-error-code="import-untyped,import-not-found"

from pathlib import Path

from fontTools import subset
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

HERE = Path(__file__).parent
SOURCES = Path("/usr/share/fonts/opentype")
SIMPLIFIED_CHINESE_FACE = 2

LATIN_AND_GREEK = "20-7E,A0-24F,2C6-2DD,300-3FF,1E00-1EFF"
SYMBOLS = "2000-23FF,25A0-27FF,2B00-2BFF"
CJK_PUNCTUATION = "3000-3020,FF01-FF60,FFE0-FFE6"
ARROWS_AND_SHAPES = "2190-21FF,25A0-25FF"


def keep(font: TTFont, characters: list[int], features: list[str]) -> None:
    """Drop every other character and OpenType feature."""
    options = subset.Options(layout_features=features, name_IDs=["*"], hinting=False)
    options.notdef_outline = True
    options.drop_tables += ["BASE", "VORG", "vhea", "vmtx"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=characters)
    subsetter.subset(font)


def use_tabular_digits(font: TTFont) -> None:
    """Map 0 to 9 to their `tnum` glyphs, so that columns of numbers line up."""
    gsub = font["GSUB"].table
    tnum = next(r for r in gsub.FeatureList.FeatureRecord if r.FeatureTag == "tnum")
    lookup = gsub.LookupList.Lookup[tnum.Feature.LookupListIndex[0]]
    tabular = lookup.SubTable[0].mapping
    digits = {code: tabular[font.getBestCmap()[code]] for code in b"0123456789"}
    for table in font["cmap"].tables:
        table.cmap.update(digits)


def use_truetype_outlines(font: TTFont) -> None:
    """Replace the cubic CFF outlines with quadratic ones."""
    glyphs = {}
    for name, outline in font.getGlyphSet().items():
        pen = TTGlyphPen(None)
        outline.draw(Cu2QuPen(pen, max_err=1, reverse_direction=True))
        glyphs[name] = pen.glyph()
    del font["CFF "]
    font.sfntVersion = "\0\1\0\0"
    builder = FontBuilder(font=font)
    builder.isTTF = True
    builder.setupGlyf(glyphs)
    builder.setupMaxp()


def gbk() -> list[int]:
    """Every character of GBK, which holds all of GB 2312."""
    return [code for code in range(0x80, 0x10000) if chr(code).encode("gbk", "ignore")]


def main() -> None:
    for weight in ("Regular", "SemiBold"):
        inter = TTFont(SOURCES / f"inter/Inter-{weight}.otf", recalcTimestamp=False)
        use_tabular_digits(inter)
        # No contextual alternates: they would draw "128x64" and "->" in a name as other signs.
        characters = subset.parse_unicodes(f"{LATIN_AND_GREEK},{SYMBOLS}")
        keep(inter, characters, ["ccmp", "kern", "mark"])
        use_truetype_outlines(inter)
        inter.save(HERE / f"Inter-{weight}.ttf")

    collection = SOURCES / "noto/NotoSansCJK-Regular.ttc"
    noto = TTFont(collection, fontNumber=SIMPLIFIED_CHINESE_FACE, recalcTimestamp=False)
    signs = subset.parse_unicodes(f"20-7E,{CJK_PUNCTUATION},{ARROWS_AND_SHAPES}")
    keep(noto, gbk() + signs, [])
    noto.save(HERE / "NotoSansSC-Regular.otf")


if __name__ == "__main__":
    main()
