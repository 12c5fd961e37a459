"""Asking NVIDIA's driver whether CUDA can run. ONNX Runtime's own errors hide the cause."""

import ctypes
import sys

from nextmove.errors import DeviceError

# What ONNX Runtime's GPU wheel is built for.
LEAST_CUDA = 13
LEAST_DRIVER = 580
LEAST_CAPABILITY = (7, 5)

_CAPABILITY_ATTRIBUTES = (75, 76)  # CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR and _MINOR
_NO_DEVICE = 100


def check_driver() -> None:
    """Raises DeviceError if there is no driver or GPU, or if either is too old."""
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        raise DeviceError("no NVIDIA driver was found") from None
    major, rest = divmod(_ask(driver, "cuDriverGetVersion"), 1000)
    if major < LEAST_CUDA:
        raise DeviceError(
            f"the NVIDIA driver is too old: it supports CUDA {major}.{rest // 10}, and this needs "
            f"CUDA {LEAST_CUDA}, which comes with driver {LEAST_DRIVER}"
        )
    _check("cuInit", driver.cuInit(0))
    device = _ask(driver, "cuDeviceGet", 0)
    found = tuple(_ask(driver, "cuDeviceGetAttribute", n, device) for n in _CAPABILITY_ATTRIBUTES)
    if found < LEAST_CAPABILITY:
        raise DeviceError(
            f"the GPU is too old: its compute capability is {found[0]}.{found[1]}, and this needs "
            f"{LEAST_CAPABILITY[0]}.{LEAST_CAPABILITY[1]}"
        )


def _ask(driver: ctypes.CDLL, function: str, *arguments: int) -> int:
    answer = ctypes.c_int()
    _check(function, driver[function](ctypes.byref(answer), *arguments))
    return answer.value


def _check(function: str, code: int) -> None:
    if code == _NO_DEVICE:
        raise DeviceError("the NVIDIA driver sees no GPU")
    if code:
        raise DeviceError(f"the NVIDIA driver failed: {function} gave CUDA error {code}")
