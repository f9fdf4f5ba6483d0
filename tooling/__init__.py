"""How the page is built and the project is checked. None of this ships in the wheel."""
