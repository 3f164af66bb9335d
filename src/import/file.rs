//! A user's file, on disk or in the browser, and the checks on any text before it is parsed.

/// The most text that any reader takes.
pub const MAX_TEXT_BYTES: u64 = 4 << 20;

/// Why a file's bytes or text could not be had.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[cfg(not(target_arch = "wasm32"))]
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Hub(#[from] super::hub::HubError),
    #[error("The browser could not read the file. Is it a folder?")]
    Browser,
    #[error("This is more than 4 MB of text, which is the limit.")]
    TooLarge,
    #[error("This is a binary file, not text. If it should be text, save it as UTF-8.")]
    Binary,
    #[error("There is nothing to read: it is empty.")]
    Empty,
    #[error(
        "This is a Git LFS pointer, not the file itself. Download the real file, or run git lfs pull."
    )]
    LfsPointer,
    #[error("This is an HTML page, not the file itself. Use the page's “raw” or “download” link.")]
    Html,
}

/// A file that may be far too large to read whole. It is asynchronous for the browser's sake.
pub trait Source {
    fn name(&self) -> String;
    fn size(&self) -> u64;
    async fn slice(&self, start: u64, length: usize) -> Result<Vec<u8>, ReadError>;
    /// All of it, as UTF-8 unless a byte order mark says otherwise. Readers call [`read_text`].
    async fn decode(&self) -> Result<String, ReadError>;
}

/// A whole file of text, with `\n` for every line ending. One over the limit is refused unread.
pub async fn read_text(file: &impl Source) -> Result<String, ReadError> {
    check_size(file.size())?;
    let text = file.decode().await?;
    if text.contains('\0') {
        return Err(ReadError::Binary);
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

pub fn check_size(bytes: u64) -> Result<(), ReadError> {
    if bytes > MAX_TEXT_BYTES { Err(ReadError::TooLarge) } else { Ok(()) }
}

/// Refuses what a failed download leaves in place of the file.
pub(super) fn check_text(text: &str) -> Result<(), ReadError> {
    check_size(text.len() as u64)?;
    match text.trim_start() {
        "" => Err(ReadError::Empty),
        text if text.starts_with("version https://git-lfs") => Err(ReadError::LfsPointer),
        text if text.starts_with('<') => Err(ReadError::Html),
        _ => Ok(()),
    }
}
