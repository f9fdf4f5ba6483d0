"""A contract as a TOML file. The file holds one version, without the changes that led to it."""

import tomllib

import tomli_w

from pybench.codec import to_builtins
from pybench.decision.contracts import Contract
from pybench.errors import BenchError
from pybench.formats import documents
from pybench.formats.versions import MB

MAX_CONTRACT_BYTES = MB


def read_contract(data: bytes) -> Contract:
    if len(data) > MAX_CONTRACT_BYTES:
        raise BenchError(f"The file has {len(data):,} bytes; the limit for a contract is 1 MB.")
    try:
        fields = tomllib.loads(documents.as_text(data, "strict"))
    except UnicodeError:
        raise BenchError("The file is not valid UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise BenchError(f"A contract is a TOML file, and this is not: {error}.") from None
    if "changes" in fields:
        raise BenchError("A contract has the unknown key changes. The bench records them itself.")
    return documents.convert(fields, Contract)


def write_contract(contract: Contract) -> bytes:
    fields = to_builtins(contract)
    fields.pop("changes", None)
    # One table at a time, since tomli-w would write short ones inline, which is harder to edit.
    tables = [("[cases]", fields.pop("cases"))] if contract.cases else []
    tables += [(f"[[{key}]]", each) for key in ("keep", "improve") for each in fields.pop(key)]
    parts = [f"{heading}\n{tomli_w.dumps(table)}" for heading, table in tables]
    return "\n".join([tomli_w.dumps(fields), *parts]).encode()
