//! Build script: gives the Windows program its icon and version details.

const ICON: &str = "assets/packaging/icon.ico";

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed={ICON}");
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        winresource::WindowsResource::new()
            .set_icon(ICON)
            .set("ProductName", "Twintrace")
            .set("FileDescription", "Twintrace")
            .compile()?;
    }
    Ok(())
}
