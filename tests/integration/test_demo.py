import shutil

from support.project import REPOSITORY, Project


def test_the_demo_is_in_sync_and_releases(tmp_path):
    built = shutil.ignore_patterns(".understudy", "dbt_packages", "logs", "release", "target", "vendor", "*.duckdb")
    demo = Project(shutil.copytree(REPOSITORY / "examples/farm_cooperative", tmp_path / "demo", ignore=built))
    demo.understudy("init").ok()
    demo.understudy("sync --check").ok()
    demo.dbt("build").ok()
    assert "Released synthetic_farmers: 4,000 synthetic rows" in demo.run("python", "show_release.py").ok().output
    [(linked, coherent)] = demo.consumer(
        "select corr(ln(land_hectares), ln(annual_income)), avg((has_loan = (loan_balance is not null))::int) "
        "from synthetic_farmers"
    )
    assert linked > 0.7
    assert coherent > 0.98
