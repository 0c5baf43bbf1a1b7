import shutil

from support.project import REPOSITORY, Project


def test_the_demo_is_in_sync_and_releases(tmp_path):
    built = shutil.ignore_patterns(".understudy", "dbt_packages", "logs", "release", "target", "vendor", "*.duckdb")
    demo = Project(shutil.copytree(REPOSITORY / "examples/farm_cooperative", tmp_path / "demo", ignore=built))
    demo.understudy("init").ok()
    demo.understudy("sync --check").ok()
    demo.dbt("build").ok()
    assert "Released synthetic_farmers: 2,500 synthetic rows" in demo.run("python", "show_release.py").ok().output
    [(linked,)] = demo.consumer(
        "select corr(ln(harvest_kg), ln(gross_kg)) from synthetic_plots join synthetic_deliveries using (plot_id)"
    )
    assert linked > 0.8
