"""The `understudy` command. Each subcommand imports what it needs, so that `--help` is instant."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dbt_understudy.errors import UnderstudyError
from dbt_understudy.storage.layout import Layout

if TYPE_CHECKING:
    from dbt_understudy.policy.rules import Rule

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
project_dir = click.option(
    "--project-dir",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    envvar="DBT_PROJECT_DIR",
    help="As for dbt.",
)
profiles_dir = click.option("--profiles-dir", type=click.Path(file_okay=False, path_type=Path), help="As for dbt.")
dbt_target = click.option("--target", help="As for dbt.")


class BadInput(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UnderstudyError as error:
            raise BadInput(str(error)) from None
        except OSError as error:
            raise BadInput(f"{error}. Check the path, its permissions and the disk's free space.") from None


@click.group(cls=Commands)
@click.version_option(package_name="dbt-understudy")
def main() -> None:
    """Synthetic dbt marts from personal data, released only after an audit."""


@main.command()
@click.argument("directory", type=click.Path(file_okay=False, path_type=Path), default=".")
@click.argument("more_files", nargs=-1, type=FILE, metavar="")
@click.option(
    "--from",
    "files",
    multiple=True,
    type=FILE,
    metavar="FILE...",
    help="Make a new project in DIRECTORY from these CSV, Parquet or DuckDB files.",
)
@click.option(
    "--policy", "policies", multiple=True, metavar="PACK_OR_FILE", help="A pack or a document.  [default: gdpr]"
)
@click.option(
    "--public", nargs=2, multiple=True, metavar="TABLE REASON", help="With --from: a lookup table to release as it is."
)
def init(
    directory: Path,
    more_files: tuple[Path, ...],
    files: tuple[Path, ...],
    policies: tuple[str, ...],
    public: tuple[tuple[str, str], ...],
) -> None:
    """Add understudy to a dbt project, or make one from files."""
    from dbt_understudy.dbt.install import add_to_project
    from dbt_understudy.dbt.scaffold import make_project

    if files:
        make_project(directory, [*files, *more_files], policies, dict(public), click.echo)
        click.echo(
            f"Made {directory}. Review its seeds/understudy/column_sensitivities.csv, then run `dbt build` there."
        )
    elif more_files or public:
        raise click.UsageError("Put --from before the files." if more_files else "--public needs --from.")
    else:
        add_to_project(directory, policies)
        click.echo("Added understudy. Run `understudy sync` once a model has `understudy: {}` in its `meta`.")


@main.command()
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if a sync would change anything.")
@project_dir
@profiles_dir
@dbt_target
@click.option("--vars", "variables", default="{}", help="As for dbt.")
def sync(check: bool, project_dir: Path, profiles_dir: Path | None, target: str | None, variables: str) -> None:
    """Write the seed, thin models and contracts for the marked models."""
    from dbt_understudy.dbt.runner import DbtOptions
    from dbt_understudy.dbt.sync import sync_project

    changed = sync_project(project_dir, DbtOptions(profiles_dir, target, variables), click.echo, check=check)
    if check and changed:
        click.echo("\n".join(["Out of date:", *(f"  {path}" for path in changed), "Run `understudy sync`."]))
        raise SystemExit(1)
    click.echo(f"Updated {len(changed)} files. Review the seed, then run `dbt build`." if changed else "In sync.")


@main.command()
@click.argument("more_ids", nargs=-1, metavar="")
@click.option("--accept", "rule_ids", multiple=True, metavar="RULE_ID...", help="Accept these readings.")
@click.option("--accept-all", "accepts_all", is_flag=True, help="Accept every reading that is listed.")
@click.option("--by", default="", metavar="NAME", help="Who accepts them. The report shows it.")
@project_dir
@profiles_dir
@dbt_target
@click.option("--vars", "variables", default="{}", help="As for dbt.")
def review(
    more_ids: tuple[str, ...], rule_ids: tuple[str, ...], accepts_all: bool, by: str, project_dir: Path, **dbt: Any
) -> None:
    """List what documents would loosen or could not apply, and accept it."""
    from dbt_understudy.cli.review import review as reviewed
    from dbt_understudy.dbt.runner import DbtOptions

    if more_ids and not rule_ids:
        raise click.UsageError("Put --accept before the ids.")
    if rule_ids and accepts_all:
        raise click.UsageError("Give --accept or --accept-all, not both.")
    if (rule_ids or accepts_all) and not by.strip():
        raise click.UsageError("Say who accepts, with --by NAME.")
    options = DbtOptions(dbt["profiles_dir"], dbt["target"], dbt["variables"])
    reviewed(
        project_dir,
        options,
        click.echo,
        chosen=[*rule_ids, *more_ids],
        accepts_all=accepts_all,
        by=" ".join(by.split()),
    )


@main.command()
@click.argument("policy", metavar="FILE")
def rules(policy: str) -> None:
    """Print the rules of a policy document or a pack, as CSV."""
    from dbt_understudy.policy.rules import RULE_FIELDS
    from dbt_understudy.policy.seed import write_csv

    click.echo(write_csv(RULE_FIELDS, (rule.row() for rule in _rules([policy]))).encode(), nl=False)


@main.command()
@click.argument("target", metavar="MODEL[.COLUMN]")
@project_dir
def explain(target: str, project_dir: Path) -> None:
    """Follow a column from its clause to its thresholds and last audit."""
    from dbt_understudy.cli.explain import explain as explained

    click.echo(explained(project_dir, target))


@main.command()
@click.option("--train", type=FILE, required=True, help="The real rows that the generator learned from.")
@click.option("--holdout", type=FILE, required=True, help="Real rows of other people, which it never saw.")
@click.option("--synthetic", type=FILE, required=True, help="The rows to grade.")
@click.option("--policy", "policies", multiple=True, metavar="PACK_OR_FILE", help="Sets levels.  [default: all low]")
@click.option("--sensitivities", type=FILE, help="A column_sensitivities.csv that sets levels and thresholds.")
@click.option("--model", help="Which model of that seed, if it has several.")
@click.option("--individual", metavar="COLUMN", help="Says whose row it is.  [default: a person's id, else each row]")
@click.option("--target", metavar="COLUMN", help="Also train models on the synthetic rows to predict this.")
@click.option("--min-utility", type=click.FloatRange(0, 1), help="The floor for those models' accuracy or R².")
@click.option("--json", "wants_json", is_flag=True, help="Print every finding as JSON.")
def audit(
    train: Path, holdout: Path, synthetic: Path, policies: tuple[str, ...], wants_json: bool, **options: Any
) -> None:
    """Audit any synthetic table. Exit 0 passes, 1 is blocked, 2 is bad input."""
    from dbt_understudy.cli.grading import Options, as_json, as_report, grade, verdict
    from dbt_understudy.ingest.aligned import align

    if policies and options["sensitivities"]:
        raise click.UsageError("Give --policy or --sensitivities, not both.")
    if options["model"] and not options["sensitivities"]:
        raise click.UsageError("--model needs --sensitivities.")
    tables = align(train, holdout, synthetic)
    findings = grade(tables, Options(rules=_rules(policies), **options))
    click.echo(as_json(findings) if wants_json else as_report(findings, tables))
    raise SystemExit(int(verdict(findings) != "pass"))


@main.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), metavar="release/MART")
@click.option("--policy-hash", metavar="HASH", help="Require this policy. `understudy status` prints the hash.")
@click.option("--max-age", type=click.FloatRange(0), metavar="DAYS", help="Require a release at most this old.")
@click.option("--previous-contract", type=FILE, help="Require that nothing in this datacontract.yaml is broken.")
@click.option(
    "--public-key", "key", envvar="UNDERSTUDY_PUBLIC_KEY", metavar="PEM", help="Require this key's signature."
)
@click.option("--revoked", type=FILE, help="The list of revoked releases.  [default: revoked.json beside the folder]")
@click.option("--format", "form", type=click.Choice(["text", "json", "junit"]), default="text", show_default=True)
def verify(folder: Path, key: str | None, form: str, **required: Any) -> None:
    """Check a release against its receipt, with no real data. Exit 1 on any mismatch."""
    from dbt_understudy.release.outcomes import FORMATS, has_passed
    from dbt_understudy.release.signing import public_key
    from dbt_understudy.release.verify import Requirements
    from dbt_understudy.release.verify import verify as verified

    outcomes = verified(folder, Requirements(public_key=None if key is None else public_key(key), **required))
    click.echo(FORMATS[form](folder.resolve().name, outcomes))
    raise SystemExit(int(not has_passed(outcomes)))


@main.command()
@project_dir
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def status(project_dir: Path, as_json: bool) -> None:
    """Show each mart as current, stale or blocked."""
    from dbt_understudy.cli.status import status as described

    click.echo(described(project_dir, as_json=as_json))


@main.command()
@click.argument("mart")
@click.option("--release", metavar="ID", help="An earlier release.  [default: the last one]")
@click.option("--reason", default="", help="Kept in the ledger, and not published.")
@project_dir
@profiles_dir
@dbt_target
def revoke(
    mart: str, release: str | None, reason: str, project_dir: Path, profiles_dir: Path | None, target: str | None
) -> None:
    """Withdraw a release for good, from release/ and the warehouse."""
    from dbt_understudy.dbt.revoking import revoke_mart
    from dbt_understudy.dbt.runner import DbtOptions
    from dbt_understudy.release.committed import COMMITTED

    entry = revoke_mart(project_dir, DbtOptions(profiles_dir, target), mart, release, reason)
    click.echo(
        f"Revoked release {entry.release}. Commit {COMMITTED}, and send release/revoked.json to all who have a copy."
    )


@main.command("new-history")
@project_dir
def new_history(project_dir: Path) -> None:
    """Count the privacy budget in this machine's ledger, forgetting what was spent elsewhere."""
    from dbt_understudy.dbt.folders import Folders
    from dbt_understudy.release.budget_ledger import start_history
    from dbt_understudy.release.committed import COMMITTED

    start_history(Folders.of(project_dir))
    click.echo(f"Only this ledger counts from now on. What other releases gave away still adds up. Commit {COMMITTED}.")


def _rules(policies: Sequence[str]) -> list["Rule"]:
    from platformdirs import user_cache_path

    from dbt_understudy.policy.files import find_policy
    from dbt_understudy.policy.rulebook import load_rules

    in_project = Path("dbt_project.yml").exists() and Layout(Path.cwd()).state.is_dir()
    cache = Layout(Path.cwd()).policy_cache if in_project else user_cache_path("dbt-understudy")
    return load_rules([find_policy(policy) for policy in policies], cache)
