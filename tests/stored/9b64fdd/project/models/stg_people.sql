select * from 'people.parquet'
