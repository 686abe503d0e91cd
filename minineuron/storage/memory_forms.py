"""The saved forms of the Hopfield network, the SOM and LVQ."""

from minineuron.models.hopfield import Hopfield, States, StorageRule
from minineuron.models.lvq import LVQ
from minineuron.models.shared.base import Classes
from minineuron.models.shared.training import RowOrder
from minineuron.models.som import SOM, MapMethod, Neighbourhood
from minineuron.storage import parts
from minineuron.storage.parts import Form, Reader, one_of, optional
from minineuron.storage.record import Data, Value
from minineuron.vectors import transpose


def _read_hopfield(model: Hopfield, value: Value) -> None:
    units = model.inputs_.features
    model.weights_ = weights = value["weights_"].matrix(units, units)
    # Without these two, recall need not end.
    value["weights_"].require(weights == transpose(weights))
    value["weights_"].require(not any(row[unit] for unit, row in enumerate(weights)))
    model.off_ = value["off_"].whole(least=-1)
    value["off_"].require(model.off_ <= 0)
    value.get("order", None).require(model.order is None or sorted(model.order) == [*range(units)])


HOPFIELD = Form[Hopfield](
    Hopfield,
    {
        "seed": Value.whole,
        "order": optional(Value.vector),
        "states": one_of(States),
        "rule": one_of(StorageRule),
    },
    lambda model: {"weights_": model.weights_, "off_": model.off_},
    _read_hopfield,
)


def _prototypes(value: Value) -> object:
    """A map's may be a grid of rows."""
    rows = value.items()
    is_grid = any(isinstance(item.data, list) for row in rows[:1] for item in row.items())
    return [row.matrix() for row in rows] if is_grid else value.matrix()


PROTOTYPES: dict[str, Reader] = {
    "learning_rate": Value.number,
    "max_epochs": Value.whole,
    "standardize": Value.flag,
    "seed": Value.whole,
    "prototypes": optional(_prototypes),
    "order": one_of(RowOrder),
    "decay": optional(Value.number),
}


def _write(model: SOM | LVQ) -> Data:
    return {"points_": model.points_, "training_": parts.write_training(model.training_)}


def _read(model: SOM | LVQ, value: Value, prototypes: int) -> None:
    model.points_ = value["points_"].matrix(prototypes, model.inputs_.features)
    model.training_ = parts.read_training(value["training_"])


def _read_map(model: SOM, value: Value) -> None:
    rows, columns = (side.whole(least=1) for side in value["shape_"].items(2))
    model.shape_ = rows, columns
    _read(model, value, rows * columns)


MAP = Form[SOM](
    SOM,
    {
        "rows": Value.whole,
        "columns": Value.whole,
        "method": one_of(MapMethod),
        "radius": optional(Value.number),
        "neighbourhood": one_of(Neighbourhood),
        **PROTOTYPES,
    },
    lambda model: {"shape_": model.shape_} | _write(model),
    _read_map,
)


def _read_quantizer(model: LVQ, value: Value) -> None:
    model.prototype_labels_ = value["prototype_labels_"].labels()
    model.classes_ = Classes(sorted(set(model.prototype_labels_)))
    _read(model, value, len(model.prototype_labels_))


QUANTIZER = Form[LVQ](
    LVQ,
    {"prototypes_per_class": Value.whole, "prototype_labels": optional(Value.labels), **PROTOTYPES},
    lambda model: {"prototype_labels_": model.prototype_labels_} | _write(model),
    _read_quantizer,
)
