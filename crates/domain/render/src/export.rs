//! Writes a picture as SVG or PNG.

use std::path::Path;

use boardcount_runtime::{Error, Result, file};

#[cfg(feature = "png")]
use super::png;
use super::{Picture, page};

impl Picture<'_> {
    /// The picture as an SVG document.
    pub fn to_svg(&self) -> String {
        page::compose_page(self).to_string()
    }

    /// Writes a file that ends in `.svg` or, with the crate's feature `png`, in `.png`. If that fails, an existing file
    /// stays as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let bytes = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => self.to_svg().into_bytes(),
            #[cfg(feature = "png")]
            Some("png") => png::encode_png(&page::compose_page(self)).ok_or_else(|| {
                Error::too_large("the picture is too large for PNG; use a file name that ends in .svg")
            })?,
            _ => {
                let extensions = if cfg!(feature = "png") { ".svg or .png" } else { ".svg" };
                return Err(Error::invalid(format!(
                    "{}: a picture's file name must end in {extensions}",
                    path.display()
                )));
            }
        };
        file::replace_atomically(path, &bytes)
    }
}
