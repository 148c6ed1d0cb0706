//! The stock Rust driver. ../test_other_languages.py starts it.

use scylla::client::{session::Session, session_builder::SessionBuilder};
use scylla::errors::{DbError, ExecutionError, RequestAttemptError};
use scylla::response::PagingState;
use scylla::statement::batch::{Batch, BatchType};
use scylla::statement::prepared::PreparedStatement;
use scylla::value::{CqlDate, CqlDecimal, CqlDuration, CqlTime, CqlTimestamp, CqlValue, CqlVarint, Row};
use std::{ops::ControlFlow, time::Duration};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const INSERT: &str = "INSERT INTO t (k, c) VALUES (1, ?)";

async fn first_row(
    session: &Session,
    statement: &PreparedStatement,
    key: i32,
) -> Outcome<Vec<Option<CqlValue>>> {
    let rows = session.execute_unpaged(statement, (key,)).await?.into_rows_result()?;
    Ok(rows.first_row::<Row>()?.columns)
}

fn metadata(session: &Session, name: &str) {
    let state = session.get_cluster_state();
    let keyspace = state.get_keyspace(name).unwrap();
    assert_eq!(keyspace.tables["t"].partition_key, ["k"]);
    assert_eq!(keyspace.tables["t"].clustering_key, ["c"]);
    assert_eq!(keyspace.user_defined_types["point"].field_types.len(), 2);
    assert_eq!(state.get_endpoints(name, "t", &(1,)).unwrap().len(), 1);
}

async fn every_type(session: &Session, keyspace: &str) -> Outcome {
    use CqlValue::*;
    let text = |text: &str| Text(text.into());
    let values = vec![
        Int(1),
        Ascii("a".into()),
        BigInt(i64::MIN),
        Blob(vec![0, 255]),
        Boolean(true),
        Date(CqlDate((1 << 31) + 19782)),
        Decimal(CqlDecimal::from_signed_be_bytes_slice_and_exponent(&(-1250i16).to_be_bytes(), 2)),
        Double(0.1),
        Duration(CqlDuration { months: 1, days: 2, nanoseconds: 3 }),
        Float(1.5),
        Inet([10, 1, 2, 3].into()),
        SmallInt(-300),
        text("añ😀"),
        Time(CqlTime(3_723_000_000_004)),
        Timestamp(CqlTimestamp(1_700_000_000_123)),
        Timeuuid("50554d6e-29bb-11e5-b345-feff819cdc9f".parse()?),
        TinyInt(-128),
        Uuid("00000000-0000-4000-8000-000000000005".parse()?),
        Varint(CqlVarint::from_signed_bytes_be_slice(&(1i128 << 70).to_be_bytes()[7..])),
        List(vec![Int(2), Int(1), Int(2)]),
        Set(vec![text("a"), text("b")]),
        Map(vec![(text("k"), Int(1))]),
        Tuple(vec![Some(Int(1)), Some(text("one"))]),
        UserDefinedType {
            keyspace: keyspace.into(),
            name: "point".into(),
            fields: vec![("x".into(), Some(Int(1))), ("y".into(), Some(text("y")))],
        },
        Vector(vec![Float(1.0), Float(2.0)]),
    ];
    let select = session.prepare("SELECT * FROM typed WHERE k = ?").await?;
    let columns = select.get_current_result_set_col_specs();
    let names: Vec<&str> = columns.get().iter().map(|column| column.name()).collect();
    let insert =
        format!("INSERT INTO typed ({}) VALUES (?{})", names.join(", "), ", ?".repeat(names.len() - 1));
    session.execute_unpaged(&session.prepare(insert).await?, &values).await?;
    assert_eq!(first_row(session, &select, 1).await?, values.into_iter().map(Some).collect::<Vec<_>>());
    Ok(())
}

async fn batches_and_pages(session: &Session) -> Outcome {
    let batch =
        Batch::new_with_statements(BatchType::Logged, vec![session.prepare(INSERT).await?.into(); 25]);
    session.batch(&batch, (0..25).map(|c| (c,)).collect::<Vec<_>>()).await?;
    let step = "UPDATE totals SET n = n + 2 WHERE k = 1";
    session.batch(&Batch::new_with_statements(BatchType::Counter, vec![step.into(); 2]), ((), ())).await?;
    let total = session.prepare("SELECT cast(n AS int) FROM totals WHERE k = ?").await?;
    assert_eq!(first_row(session, &total, 1).await?, [Some(CqlValue::Int(4))]);

    let mut select = session.prepare("SELECT c FROM t WHERE k = ?").await?;
    select.set_page_size(10);
    let (mut read, mut state) = (Vec::new(), PagingState::start());
    loop {
        let (page, more) = session.execute_single_page(&select, (1,), state).await?;
        let page = page.into_rows_result()?;
        assert!(page.rows_num() <= 10);
        for row in page.rows::<(i32,)>()? {
            read.push(row?.0);
        }
        let ControlFlow::Continue(next) = more.into_paging_control_flow() else { break };
        state = next;
    }
    assert_eq!(read, (0..25).rev().collect::<Vec<_>>());
    Ok(())
}

async fn conditions_and_refusals(session: &Session) -> Outcome {
    let insert = session.prepare(format!("{INSERT} IF NOT EXISTS")).await?;
    assert_eq!(first_row(session, &insert, 0).await?[0], Some(CqlValue::Boolean(false)));
    assert_eq!(first_row(session, &insert, 25).await?, [Some(CqlValue::Boolean(true))]);
    assert!(matches!(
        session.query_unpaged("SELECT * FROM t WHERE c = 1", ()).await,
        Err(ExecutionError::LastAttemptError(RequestAttemptError::DbError(DbError::Invalid, _)))
    ));
    Ok(())
}

async fn after_alter(session: &Session) -> Outcome {
    let select = session.prepare("SELECT * FROM t WHERE k = 1 AND c = ?").await?;
    assert_eq!(first_row(session, &select, 0).await?.len(), 3);
    session.query_unpaged("ALTER TABLE t ADD w int", ()).await?;
    session.query_unpaged("UPDATE t SET w = 7 WHERE k = 1 AND c = 0", ()).await?;
    assert_eq!(first_row(session, &select, 0).await?[3], Some(CqlValue::Int(7)));
    Ok(())
}

async fn after_restart(session: &Session) -> Outcome {
    let insert = session.prepare(INSERT).await?;
    let count = session.prepare("SELECT count(*) FROM t WHERE k = ?").await?;
    println!("restart");
    std::io::stdin().read_line(&mut String::new())?;
    for _ in 0..600 {
        if session.execute_unpaged(&insert, (26,)).await.is_ok() {
            break;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    assert_eq!(first_row(session, &count, 1).await?, [Some(CqlValue::BigInt(27))]);
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Outcome {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, port, keyspace, schema] = &arguments[..] else {
        return Err("usage: suite PORT KEYSPACE SCHEMA".into());
    };
    let session = SessionBuilder::new()
        .known_node(format!("127.0.0.1:{port}"))
        .use_keyspace(keyspace, false)
        .build()
        .await?;
    for statement in schema.split(';') {
        session.query_unpaged(statement, ()).await?;
    }
    metadata(&session, keyspace);
    every_type(&session, keyspace).await?;
    batches_and_pages(&session).await?;
    conditions_and_refusals(&session).await?;
    after_alter(&session).await?;
    after_restart(&session).await?;
    println!("passed");
    Ok(())
}
