--liquibase formatted sql
--changeset test:1
create table redis_id_ledger (
    key_hash varchar(64) primary key, table_name varchar(255), period_name varchar(40), scope_name varchar(1100),
    last_day date, granted bigint not null, made_by_migration int);
