"""What PyInstaller cannot see from the imports."""

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules

# Where no `paddle` was on the path at freezing, `activate()` imports ours from its files.
datas = collect_data_files("paddle_ir", include_py_files=True, subdir="dropin")
binaries = collect_dynamic_libs("paddle_ir")  # The code generator, which is loaded by its path.
hiddenimports = collect_submodules(
    "paddle_ir", lambda name: not name.startswith(("paddle_ir.tools", "paddle_ir._pyinstaller"))
)
