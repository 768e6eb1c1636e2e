//! The URLs that consoles and frameworks print, and what becomes of each.

use super::*;

const NOT_OURS: &str = "is neither a plain path nor a URL of a known kind: use a path";

fn with(variables: &[(&str, &str)], text: &str) -> (std::result::Result<Address, String>, Vec<String>) {
    let (mut warnings, variable) =
        (Vec::new(), |name: &str| variables.iter().find(|it| it.0 == name).map(|it| it.1.to_owned()));
    (Address::read(text, &variable, &mut warnings), warnings)
}

#[track_caller]
fn server(text: &str) -> ServerUrl {
    match with(&[], text) {
        (Ok(Address::Server(url)), warnings) if warnings.is_empty() => *url,
        other => panic!("{text}: {other:?}"),
    }
}

#[test]
fn each_way_to_name_a_file_gives_its_path() {
    for (text, path) in [
        ("a.db", "a.db"),
        ("data/year=2027/a$b.db", "data/year=2027/a$b.db"),
        ("./12:30.db", "./12:30.db"),
        ("'a b.db'", "a b.db"),
        ("a - copy.db", "a - copy.db"),
        ("sqlite:a.db", "a.db"),
        ("sqlite://a.db?mode=rwc", "a.db"),
        ("sqlite:///x/a.db", "/x/a.db"),
        ("file:./dev.db", "./dev.db"),
        ("jdbc:sqlite:a.db", "a.db"),
    ] {
        assert_eq!(with(&[], text), (Ok(Address::Sqlite(path.into())), Vec::new()));
    }
}

#[test]
fn each_way_to_name_a_server_leads_there() {
    for (text, place) in [
        ("postgresql://me:a%2Fb@h/shop", "postgresql://h/shop"),
        ("\"postgres://me:a%2Fb@[::1]:5/shop\"", "postgres://[::1]:5/shop"),
        ("postgresql://me:a%2Fb@/shop?host=/run/pg", "postgresql://%2Frun%2Fpg/shop"),
        ("postgres://me:a%2Fb@/shop?host=/cloudsql/p:eu:db", "postgres://%2Fcloudsql%2Fp:eu:db/shop"),
        ("postgres://me:a%2Fb@%2Frun%2Fpg:5/shop", "postgres://%2Frun%2Fpg:5/shop"),
        ("postgresql+pg8000://me:a%2Fb@/shop?unix_sock=/s/.s.PGSQL.5", "postgresql://%2Fs:5/shop"),
        ("postgres://me:a%2Fb@/shop?host=/s/.s.PGSQL.5", "postgres://%2Fs:5/shop"),
        ("postgres://me:a%2Fb@a:1,b:2,c/shop?target_session_attrs=read-write", "postgres://a:1,b:2,c/shop"),
        ("postgres:///?host=a,b&port=1,2&user=me&password=a/b&dbname=shop", "postgres://a:1,b:2/shop"),
        ("postgres://me:a%2Fb@/shop?host=a,::1&port=7", "postgres://a:7,::1:7/shop"),
        ("postgresql+psycopg://me:a%2Fb@/shop?host=a:1&host=b:2", "postgresql://a:1,b:2/shop"),
        ("postgres://me:a%2Fb@/shop?hostaddr=10.0.0.1,10.0.0.2", "postgres://10.0.0.1,10.0.0.2/shop"),
        ("jdbc:postgresql://h:5/shop?user=me&password=a%2Fb&ApplicationName=x", "postgresql://h:5/shop"),
        ("mysql://h/shop?user=me&password=a/b&charset=utf8&collation=utf8_general_ci", "mysql://h/shop"),
        ("mysql+pymysql://me:a%2Fb@/shop?unix_socket=/run/my.sock", "mysql://%2Frun%2Fmy.sock/shop"),
        ("mysql2://me:a%2Fb@a,b:2/shop?encoding=utf8mb4", "mysql2://a,b:2/shop"),
        ("pdo-mysql://me:a%2Fb@h/shop", "mysql://h/shop"),
    ] {
        let url = server(text);
        assert_eq!((&*url.label(&url.hosts), url.user, url.password), (place, Some("me".into()), Some("a/b".into())));
    }
    assert_eq!(server("postgres://me@srv:p@ss@h/shop").password.unwrap(), "p@ss");
    assert_eq!(server("postgres://h:5/shop?user=me@srv&password=a+b").password.unwrap(), "a+b");
}

#[test]
fn the_strongest_protection_that_is_asked_for_is_given() {
    use Protection::*;
    for (options, protection) in [
        ("", IfOffered),
        ("sslmode=disable", Off),
        ("useSSL=false", Off),
        ("useSSL=true&requireSSL=false", IfOffered),
        ("channel_binding=prefer&gssencmode=disable", IfOffered),
        ("ssl=true", Encrypted),
        ("ssl-mode=REQUIRED&ssl_min_protocol_version=TLSv1.2", Encrypted),
        ("sslmode=no-verify&sslrootcert=ca.pem", Encrypted),
        ("sslmode=require&sslrootcert=ca.pem", Signed),
        ("ssl-ca=ca.pem", Signed),
        ("ssl_ca=ca.pem", Signed),
        ("sslcert=ca.pem", Signed),
        ("useSSL=true&verifyServerCertificate=true", Signed),
        ("sslrootcert=system", Named),
        ("sslmode=require&channel_binding=require", Named),
        ("sslmode=disable&channel_binding=require", Named),
        ("sslaccept=strict", Named),
        ("sslMode=VERIFY_IDENTITY", Named),
        ("tls=true", Named),
        ("ssl_verify_cert=true&ssl_verify_identity=true", Named),
        (r#"ssl={"rejectUnauthorized":true}"#, Named),
    ] {
        for scheme in ["postgres", "mysql"] {
            assert_eq!(server(&format!("{scheme}://h/shop?{options}")).tls.protection, protection, "{options}");
        }
    }
    for (url, protection) in [
        ("postgresql://h/d?ssl=true", Named),
        ("postgresql://h/d?ssl=true&sslmode=require", Encrypted),
        ("postgresql://h/d?ssl=true&sslfactory=org.postgresql.ssl.NonValidatingFactory", Encrypted),
        ("mariadb://h/d?useSsl=true", Named),
        ("mysql://h/d?useSSL=true", Encrypted),
    ] {
        assert_eq!(server(&format!("jdbc:{url}")).tls.protection, protection, "{url}");
    }
    for (variables, options, protection) in [
        (&[("PGSSLMODE", "require"), ("PGSSLROOTCERT", "ca.pem")][..], "", Signed),
        (&[("PGSSLROOTCERT", "ca.pem")], "", IfOffered),
        (&[("PGSSLMODE", "verify-full")], "sslmode=disable", Off),
        (&[("PGCHANNELBINDING", "require")], "", Named),
    ] {
        let Ok(Address::Server(url)) = with(variables, &format!("postgres://h/shop?{options}")).0 else { panic!() };
        assert_eq!(url.tls.protection, protection, "{variables:?}");
    }
    assert!(with(&[("PGSSLMODE", "verify_ful")], "postgres://h").0.unwrap_err().contains("from PGSSLMODE"));
}

#[test]
fn what_cannot_be_honoured_is_refused_with_its_remedy() {
    for (text, said) in [
        ("postgres://h/d?sslmode=requier", "unknown value for sslmode"),
        ("postgres://h/d?ssl_mdoe=require", "asks with ssl_mdoe for a protection"),
        ("postgres://h/d?gssencmode=require", "asks with gssencmode"),
        ("postgres://h/d?require_auth=scram-sha-256", "asks with require_auth"),
        ("postgres://h/d?sslcrl=revoked.pem", "asks with sslcrl"),
        ("postgres://h/d?ssl_min_protocol_version=TLSv1.3", "asks with ssl_min_protocol_version"),
        ("mysql://h/d?sslidentity=me.p12", "as PEM files"),
        ("mysql://h/d?ssl-key=k.pem", "add sslcert"),
        ("postgres:///?service=shop", "no service file is read"),
        ("postgres:///d?host=a,b,c&port=1,2", "differ in length"),
        ("Host=h;Database=shop;Username=me;Password=x", NOT_OURS),
        ("Server=h; Port=3306; Database=shop; Uid=me; Pwd=x;", NOT_OURS),
        ("host=h dbname=shop sslmode=require", NOT_OURS),
        ("mysql:host=h;dbname=shop", NOT_OURS),
        ("me:x@tcp(h:3306)/shop?tls=true", NOT_OURS),
        ("mysql://me:x@tcp(h:3306)/shop", NOT_OURS),
        ("me:x@unix(/run/my.sock)/shop", NOT_OURS),
        ("host=a,b port=1,2 dbname=d sslrootcert=ca.pem", NOT_OURS),
        ("Server=h;Database=d;SslCa=ca.pem;Pooling=no", NOT_OURS),
        ("postgres://h/shop&sslmode=verify-full", "put ? before the first"),
        ("${DATABASE_URL}", "nothing has filled in"),
        ("$DATABASE_URL", "nothing has filled in"),
        ("%DATABASE_URL%", "nothing has filled in"),
        ("postgres://me@${HOST}/shop", "nothing has filled in"),
        ("mysql://h/<database>", "nothing has filled in"),
        ("sqlite:///%kernel.project_dir%/var/data.db", "nothing has filled in"),
        ("psql 'postgresql://me@h/shop'", NOT_OURS),
        ("DATABASE_URL=postgres://me@h/shop", NOT_OURS),
        ("localhost:5432/shop", NOT_OURS),
        ("redis://h", NOT_OURS),
        ("mysql+srv://h/d", NOT_OURS),
        ("mysql -h db -u me -psecret shop", NOT_OURS),
        ("db:5432:shop:me:secret", NOT_OURS),
        ("file:x?mode=memory", "in memory"),
    ] {
        let refusal = with(&[], text).0.expect_err(text);
        assert!(refusal.contains(said), "{text}: {refusal}");
    }
}

#[test]
fn what_is_ignored_gets_a_warning() {
    for (text, said) in [
        ("postgres://h/d?schema=app", "options=-csearch_path%3DNAME"),
        ("postgres://h/d?target_session_attrs=standby", "can be written"),
        ("mysql://h/d?serverVersion=8.0", "has serverVersion, which is ignored"),
        ("mysql://h/d?charset=latin1", "always UTF-8"),
        ("postgres://h/d?sslmode=disable&sslrootcert=ca.pem", "sslmode turns TLS off"),
        ("postgres://me:${PASSWORD}@h/d", "may have a placeholder"),
        ("postgres://me:[YOUR-PASSWORD]@h/d", "may have a placeholder"),
        ("sqlite:a.db?mode=ro", "has mode, which is ignored"),
    ] {
        let (address, warnings) = with(&[], text);
        assert!(address.is_ok() && warnings.len() == 1 && warnings[0].contains(said), "{text}: {warnings:?}");
    }
}

#[test]
fn no_label_or_error_shows_the_password() {
    for text in [
        "postgres://me:hunter2@db:5432/shop?password=hunter2",
        "postgres://db/shop?password=a&hunter2",
        "postgres://db/shop?pasword=hunter2",
        "mysql://me:12/hunter2@db/shop",
        "mysql://me:12?hunter2@db/shop",
        "mysql://me:hunter2#x@db/shop",
        "postgres:me:hunter2@db/shop",
        "postgre://me:hunter2@db/shop",
        "me:hunter2@db/shop",
        "me:hunter2@tcp(db)/shop",
        "host=db password=hunter2",
        "Host=db;Password=hunter2://",
        "PGPASSWORD=hunter2 psql shop",
        "mysql -h db -u me -phunter2 shop",
        "db:5432:shop:me:hunter2",
        r#"{"username":"me","password":"hunter2","host":"db"}"#,
        "URL=postgres://me:hunter2@db/shop",
    ] {
        let shown = format!("{:?}", with(&[], text));
        assert!(!shown.contains("hunter2") && !shown.contains(":12"), "{shown}");
    }
}
