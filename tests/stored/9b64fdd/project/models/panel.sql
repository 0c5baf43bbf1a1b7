select * from 'panel.parquet'
