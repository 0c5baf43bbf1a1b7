select * from 'leavers.parquet'
