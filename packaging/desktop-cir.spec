# PyInstaller's recipe. build.py runs it, and has put the icons beside its work.
import _ssl
import sys
from pathlib import Path

import transformers.models
from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

MADE = Path(workpath).parent
# Of transformers' hundreds of families, those that a model or a published method can be.
FAMILIES = "auto bert clip deberta deberta_v2 gemma resnet roberta siglip siglip2".split()
# These are imported by name, or only in a child.
WHOLE = ["desktop_cir", "trainer", "onnxscript", *(f"transformers.models.{f}" for f in FAMILIES)]
WITH_DATA = ["desktop_cir.resources", "kernels", "onnxscript"]
WITH_METADATA = ["desktop-cir", "hnswlib", "onnxruntime", "onnxscript", "torch"]
UNUSED = ["hypothesis", "mypy", "pillow_heif", "pytest", "skimage", "tkinter", "uv"]
# A tokenizer's class is sought in whichever family names it first, so every tokenizer stays.
TOKENIZERS = []
for file in Path(transformers.models.__path__[0]).glob("*/*.py"):
    name = f"transformers.models.{file.parent.name}.{file.stem}".removesuffix(".__init__")
    if file.stem.startswith(("__init__", "tokenization_")):
        TOKENIZERS.append(name)
    elif file.parent.name not in [*FAMILIES, "encoder_decoder"]:
        UNUSED.append(name)
# Python's own OpenSSL, or an older one that Qt finds on the system would take its place.
OPENSSL = get_imports(_ssl.__file__) if sys.platform == "linux" and hasattr(_ssl, "__file__") else ()

analysis = Analysis(
    ["entry.py"],
    binaries=[(path, ".") for name, path in OPENSSL if name.startswith(("libssl", "libcrypto"))],
    hiddenimports=[*TOKENIZERS, *(name for each in WHOLE for name in collect_submodules(each))],
    datas=[
        *(file for package in WITH_DATA for file in collect_data_files(package)),
        # The quantiser imports these by putting their folder on the path.
        *collect_data_files("onnxruntime", include_py_files=True, subdir="transformers"),
        *(file for package in WITH_METADATA for file in copy_metadata(package)),
    ],
    excludes=UNUSED,
    module_collection_mode={"onnxscript": "pyz+py"},  # It compiles functions from their source.
)
modules = PYZ(analysis.pure)
programs = {"desktop-cir": True}
if sys.platform != "linux":  # There, a program either opens a console or has none.
    programs = {"Desktop CIR": False, **programs}
icon = {"win32": str(MADE / "icon.ico"), "darwin": str(MADE / "icon.icns")}.get(sys.platform)
folder = COLLECT(
    *(
        EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
        for name, console in programs.items()
    ),
    analysis.binaries,
    analysis.datas,
    name="desktop-cir",
)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Desktop CIR.app",
        icon=icon,
        info_plist={"CFBundleExecutable": "Desktop CIR", "LSBackgroundOnly": False},
    )
