"""Four rows of every type, with a gap in the last."""

from workbench.data.new_steps import formula_step
from workbench.data.preparation import apply_steps
from workbench.data.reading.tables import read_text

TABLE = read_text(
    "cars.csv",
    "n,x,Car name,sold,Weight [t],odd]name,new\n"
    "1,2.5,Maruti Swift VDI,2024-01-07,1.5,7,TRUE\n"
    "2,-2.5,Honda City,2024-02-29,2,8,FALSE\n"
    "0,1.005,Audi,2023-12-31 18:00,3,9,TRUE\n"
    "4,,,,,,\n",
)


def shown(step, table=TABLE):
    """The step's column, with | between the rows."""
    return "|".join(apply_steps(table, [step]).table.column(step.name).texts())


def computed(text, table=TABLE):
    return shown(formula_step("made", text, table), table)
