from dbt_understudy import nodes


def model(dbt, session):
    build = dbt.ref("understudy_build")
    return nodes.withdrawals(session, build)
