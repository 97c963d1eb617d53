// Large cities as their own languages write them, where the data packages only have the English name.
// biome-ignore format: one line per region reads better than one per city
export const LOCAL_CITY_NAMES: Record<string, string[]> = {
  'Europe/Berlin': ['München', 'Muenchen', 'Köln', 'Koeln', 'Nürnberg', 'Nuernberg', 'Hannover', 'Duesseldorf', 'Frankfurt am Main'],
  'Europe/Vienna': ['Wien'], 'Europe/Zurich': ['Zuerich', 'Genève', 'Genf', 'Luzern'],
  'Europe/Brussels': ['Bruxelles', 'Brussel', 'Antwerpen', 'Gent', 'Brugge'], 'Europe/Amsterdam': ['Den Haag'],
  'Europe/Rome': ['Roma', 'Milano', 'Napoli', 'Torino', 'Firenze', 'Venezia', 'Genova', 'Padova'],
  'Europe/Madrid': ['Sevilla'], 'Europe/Lisbon': ['Lisboa'], 'Europe/Athens': ['Athina', 'Αθήνα', 'Θεσσαλονίκη'],
  'Europe/Copenhagen': ['København'], 'Europe/Stockholm': ['Göteborg'], 'Europe/Helsinki': ['Helsingfors'],
  'Europe/Warsaw': ['Warszawa', 'Łódź', 'Wrocław'], 'Europe/Prague': ['Praha'], 'Europe/Bucharest': ['București'],
  'Europe/Belgrade': ['Beograd', 'Београд'], 'Europe/Sofia': ['София'], 'Europe/Minsk': ['Мінск', 'Минск'],
  'Europe/Moscow': ['Moskva', 'Москва', 'Санкт-Петербург'], 'Europe/Kyiv': ['Київ', 'Львів', 'Харків', 'Одеса'],
  'Africa/Cairo': ['القاهرة'], 'Africa/Casablanca': ['الدار البيضاء'], 'Africa/Algiers': ['Alger'],
  'Asia/Dubai': ['دبي', 'أبوظبي'], 'Asia/Riyadh': ['الرياض'], 'Asia/Tehran': ['تهران'], 'Asia/Jerusalem': ['ירושלים', 'תל אביב'],
  'Asia/Kolkata': ['Bangalore', 'Bombay', 'Madras', 'Gurgaon', 'Gurugram', 'Noida', 'मुंबई', 'दिल्ली', 'नई दिल्ली'],
  'Asia/Bangkok': ['กรุงเทพ', 'กรุงเทพมหานคร'], 'Asia/Seoul': ['서울', '부산'], 'Asia/Taipei': ['台北', '臺北'],
  'Asia/Shanghai': ['Peking', '北京', '上海', '深圳', '广州', '杭州', '成都'], 'Asia/Hong_Kong': ['香港'],
  'Asia/Tokyo': ['東京', '大阪', '京都', '横浜', '名古屋'],
  'America/Mexico_City': ['Ciudad de México', 'CDMX'], 'America/Havana': ['La Habana'],
};
