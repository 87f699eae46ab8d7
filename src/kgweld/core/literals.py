"""What a value's text stands for. Each function takes the values of one property."""

import polars as pl

PLACEHOLDER = r"(?i)^\W*(?:n/?a|n\.a|nan|none|null|unknown|unnamed|tbd)?\W*$"
# What people write for want of a name or a code. Two entities that share one are not alike.
STAND_IN = (
    rf"{PLACEHOLDER}|^\W*(?:"
    r"not? (?:available|applicable|known|specified|given|provided|set|name|data|value|title)"
    r"|blank|empty|missing|undefined|unspecified|untitled|anonymous|anon|tba|tbc|x{3,}"
    r"|unbekannt|keine angabe|k\.\s?a|ohne name|inconnue?|sans nom|desconocid[oa]|sin nombre"
    r"|sconosciut[oa]|onbekend|(?:0\W?){5,}|(?:9\W?){5,}"
    r")\W*$"
)
QUANTITY = (
    r"^[€$£]?\s*(?<digits>[-+−]?(?:\d{1,3}(?:[\s'’]\d{3})+|[.,]?\d)[\d.,]*(?:[eE][-+]?\d+)?)"  # noqa: RUF001
    r"\s*(?:(?<prefix>[kMGT])?[A-Za-zµΩ°%€/²³]{1,4})?$"
)
FULL_WIDTH = {chr(ord(narrow) + 0xFEE0): narrow for narrow in "0123456789.,-"}
PREFIXES = {"k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12}
DATE_FORMATS = ("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d-%m-%Y", "%d-%b-%Y", "%d %B %Y", "%B %d, %Y")
FLOAT = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


def as_number(values: pl.Expr) -> pl.Expr:
    """Numbers or null, from forms such as `1.234,5` and `1.2 GW`."""
    parts = (
        values.str.replace_many(FULL_WIDTH).str.strip_chars().str.extract_groups(QUANTITY).struct
    )
    digits = parts["digits"].str.replace_all(r"[\s'’]", "").str.replace("−", "-")  # noqa: RUF001
    decimal_commas, decimal_points = (
        digits.str.contains(rf"{mark}(?:\d\d?|\d{{4,}})$|^-?0{mark}|{other}\d{{3}}[.,]").sum()
        for mark, other in ((",", r"\."), (r"\.", ","))
    )
    plain = (
        pl.when(decimal_commas > decimal_points)
        .then(digits.str.replace_all(".", "", literal=True).str.replace(",", "."))
        .otherwise(digits.str.replace_all(r",(\d{3})\b", "$1"))
    )
    scale = parts["prefix"].replace_strict(PREFIXES, default=1.0, return_dtype=pl.Float64)
    number = plain.cast(pl.Float64, strict=False) * scale
    return pl.when(number.is_finite()).then(number)


def as_year(values: pl.Expr) -> pl.Expr:
    """Dates as years with a fraction, so that they compare with plain years."""
    text = values.str.strip_chars().str.replace(r"(?:[T ]\d\d?:\d\d.*|Z)$", "")
    text = text.str.replace(r"^((?:19|20)\d\d)([01]\d)([0-3]\d)$", "$1-$2-$3")
    for century, years in (("20", "[0-4]"), ("19", "[5-9]")):
        text = text.str.replace(rf"^(\d\d?[-./]\w{{1,3}}[-./])({years}\d)$", f"${{1}}{century}$2")
    day_first, month_first = (text.str.to_date(f, strict=False) for f in ("%d/%m/%Y", "%m/%d/%Y"))
    date = pl.coalesce(
        pl.when(month_first.count() > day_first.count()).then(month_first).otherwise(day_first),
        *(text.str.to_date(format, strict=False) for format in DATE_FORMATS),
    )
    return pl.when(date.dt.year() > 99).then(date.dt.year() + (date.dt.ordinal_day() - 1) / 366)


def is_dense(values: pl.Expr) -> pl.Expr:
    """Whether they are distinct whole numbers with few gaps, such as `17` or `Turbine 17`."""
    number = _count(values)
    has_few_gaps = (number.max() - number.min() < 2 * values.len()) & ~number.has_nulls()
    return (has_few_gaps & (number.n_unique() == values.len())).fill_null(False)


def is_counter(values: pl.Expr) -> pl.Expr:
    """Whether they are dense, and too many for that to be an accident."""
    return is_dense(values) & (values.len() >= 8)


def counts_rows(values: pl.Expr) -> pl.Expr:
    """Whether they are dense and start near 0, as row numbers do."""
    return is_dense(values) & (_count(values).min() <= 1 + values.len() / 10).fill_null(False)


def _count(values: pl.Expr) -> pl.Expr:
    return values.str.extract(r"^\D{0,30}([0-9]{1,9})(?:[.,]0+)?$").cast(pl.Int64)


def as_vector(values: pl.Expr) -> pl.Expr:
    """Lists of fractions, from forms such as `[0.1, 0.2]` and `POINT (15.3 48.2)`."""
    is_list = values.str.contains(rf"^\s*(?i:point)?[\s(\[]*{FLOAT}(?:[\s,;]+{FLOAT})+[\s)\]]*$")
    numbers = values.str.extract_all(FLOAT).cast(pl.List(pl.Float64))
    return pl.when(is_list & values.str.contains(".", literal=True)).then(numbers)
