import typer

from testbed.lab import load_lab

app = typer.Typer()


def ports(lab: str = "mock"):
    """Count a lab's ports."""
    name, switch = load_lab(lab).under_test
    print(f"{name} has {len(switch.ports)} ports")


app.command()(ports)
