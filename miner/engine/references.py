"""Steps take tuples of arrays by reference.

numba passes a tuple as all the numbers in it, seven for each array. A search's state has hundreds, so
passing it from step to step took much of the compiler's time. Once steps are inlined, the code is the same.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import lower_cast, lower_getattr_generic, models, register_model


class Reference(types.Type):
    """The address of a named tuple. Its fields can be read by name; it cannot be unpacked or returned."""

    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"Reference({target})")

    @property
    def mangling_args(self) -> tuple[str, tuple]:
        """Short in the names of compiled functions, which a serial number keeps apart."""
        return self.target.instance_class.__name__, ()

    def can_convert_from(self, typing: Any, other: Any) -> Any:
        return Conversion.safe if other == self.target else None


def as_passed(kind: Any) -> Any:
    """The type in which a step takes an argument of this type."""
    is_tuple = isinstance(kind, types.BaseNamedTuple)
    if is_tuple and any(isinstance(field, types.Array | types.BaseNamedTuple) for field in kind):
        return Reference(kind)
    return types.unliteral(kind)  # or it would be compiled once more for each constant that it is given


@register_model(Reference)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Reference) -> None:
        super().__init__(manager, kind, manager.lookup(kind.target).get_value_type().as_pointer())


@lower_cast(types.BaseNamedTuple, Reference)
def _address_of(context: Any, builder: Any, source: Any, kind: Reference, value: Any) -> Any:
    return cgutils.alloca_once_value(builder, value)


@infer_getattr
class _Fields(AttributeTemplate):
    key = Reference

    def generic_resolve(self, kind: Reference, name: str) -> Any:
        fields = kind.target.fields
        return as_passed(kind.target[fields.index(name)]) if name in fields else None


@lower_getattr_generic(Reference)
def _read_field(context: Any, builder: Any, kind: Reference, address: Any, name: str) -> Any:
    position = kind.target.fields.index(name)
    field, field_address = kind.target[position], cgutils.gep_inbounds(builder, address, 0, position)
    if isinstance(as_passed(field), Reference):
        return field_address
    return impl_ret_borrowed(context, builder, field, builder.load(field_address))
