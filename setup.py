"""Packaging. The values live in settings.ini, which nbdev reads too."""

from configparser import ConfigParser
from pathlib import Path

from setuptools import find_packages, setup

parser = ConfigParser()
parser.read("settings.ini", encoding="utf-8")
settings = parser["DEFAULT"]

extras = {
    key.removesuffix("_requirements"): value.split()
    for key, value in settings.items()
    if key.endswith("_requirements")
}
# The peers that only benchmarks need stay out of `dev`: lingam holds SciPy back.
extras["dev"] = sorted({x for name in extras if name != "peers" for x in extras[name]})

setup(
    name=settings["lib_name"],
    version=settings["version"],
    description=settings["description"],
    long_description=Path("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    keywords=settings["keywords"].split(),
    author=settings["author"],
    license_expression=settings["license"] + " AND MIT",  # that of Cytoscape.js
    python_requires=">=" + settings["min_python"],
    packages=find_packages(include=["fasdag", "fasdag.*"]),
    package_data={"fasdag": ["py.typed"], "fasdag.graphs": ["web/*"]},
    install_requires=settings["requirements"].split(),
    extras_require=extras,
    entry_points={
        "console_scripts": settings["console_scripts"].split(),
        "nbdev": ["fasdag=fasdag._modidx:d"],
    },
)
