"""Works out the dependencies when skillvow is built, which for an install from source is on the user's machine.

The CEL engine comes only as wheels. A marker can leave it out by system, processor and Python version, but no marker
tells Alpine, an old glibc or a free-threaded Python from the rest.
"""

import sys
import sysconfig

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.tags import platform_tags


def can_load_cel_wheel() -> bool:
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        return False
    return sys.platform != "linux" or any(tag.startswith("manylinux_2_28_") for tag in platform_tags())


class DependenciesHook(MetadataHookInterface):
    def update(self, metadata: dict[str, object]) -> None:
        dependencies = list(self.config["dependencies"])
        if can_load_cel_wheel():
            dependencies.append(self.config["cel"])
        metadata["dependencies"] = dependencies
